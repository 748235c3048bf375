import { exceedsBytes, isRecord, isTooDeep, getOwn } from '../json.ts';
import { OBSERVED } from '../language/conditions.ts';
import type { FieldDefinition } from '../language/schema.ts';
import { LIMITS } from '../limits.ts';
import type { ContextData } from '../run/run.ts';
import { Refused } from '../run/refused.ts';
import { truncate, formatList } from '../text.ts';

type Fields = Record<string, FieldDefinition>;

const HAS_TYPE: Record<FieldDefinition['type'], (value: unknown) => boolean> = {
  string: (value) => typeof value === 'string',
  file: (value) => typeof value === 'string',
  number: (value) => Number.isFinite(value),
  integer: (value) => Number.isInteger(value),
  boolean: (value) => typeof value === 'boolean',
  array: (value) => Array.isArray(value),
  object: isRecord,
};

export const describeFieldType = (field: FieldDefinition): string =>
  field.enum
    ? `one of ${formatList(
        field.enum.map((value) => JSON.stringify(value)),
        'or',
      )}`
    : field.type;

const fitsField = (field: FieldDefinition, value: unknown): boolean =>
  HAS_TYPE[field.type](value) && (field.enum?.some((one) => one === value) ?? true);

/** What is wrong with values for declared fields. `spare` is the one undeclared name that is tolerated. */
export function findFieldProblems(
  fields: Fields,
  values: ContextData,
  isRequired: (field: FieldDefinition) => boolean,
  toleratedName: string,
): string[] {
  const undeclared = Object.keys(values).filter((name) => name !== toleratedName && !getOwn(fields, name));
  const wrong = Object.entries(fields).flatMap(([name, field]) => {
    const value = getOwn(values, name);
    if (value == null) return isRequired(field) ? [`${name} is missing (${describeFieldType(field)})`] : [];
    return fitsField(field, value) ? [] : [`${name} must be ${describeFieldType(field)}`];
  });
  return [...wrong, ...undeclared.map((name) => `${truncate(name, 60)} is not one of them`)];
}

export const omitFields = (data: ContextData, drop: (name: string) => boolean): ContextData =>
  Object.keys(data).some(drop)
    ? Object.fromEntries(Object.entries(data).filter(([name]) => !drop(name)))
    : data;

/** Guards never read these from a context, and keeping them there would only mislead a reader. */
const isObservedField = (name: string): boolean => name === 'observed' || name.startsWith(OBSERVED);

/** No less than the bytes of a value's JSON, where a character takes at most 6 and a number 25. */
function overestimateBytes(value: unknown): number {
  if (typeof value === 'string') return 6 * value.length + 2;
  if (typeof value === 'number' || typeof value === 'boolean' || value === null) return 25;
  return Infinity;
}

/** Most contexts are a few plain fields, far below the limit, and writing their JSON would be a tenth of a transition. */
function isSurelySmall(context: ContextData): boolean {
  let bytes = 2;
  for (const name in context) bytes += overestimateBytes(name) + overestimateBytes(context[name]) + 2;
  return bytes <= LIMITS.contextBytes;
}

export const isContextTooLarge = (context: ContextData): boolean =>
  !isSurelySmall(context) && exceedsBytes(JSON.stringify(context), LIMITS.contextBytes);

/** Lays data shallowly over a context, within the limits. */
export function mergeContext(context: ContextData, data: ContextData | undefined): ContextData {
  if (data === undefined) return context;
  if (!isRecord(data) || isTooDeep(data)) {
    throw new Refused('limit', `The data must be an object at most ${LIMITS.nesting} levels deep.`);
  }
  const merged = { ...context, ...omitFields(data, isObservedField) };
  if (isContextTooLarge(merged)) {
    const limit = LIMITS.contextBytes / 1024;
    throw new Refused(
      'limit',
      `The context would pass its limit of ${limit} KiB. Keep long text in a file, and send its path.`,
    );
  }
  return merged;
}
