import { exceeds, isRecord, isTooDeep, own } from '../json.ts';
import { OBSERVED } from '../language/conditions.ts';
import type { FieldDefinition } from '../language/schema.ts';
import { LIMITS } from '../limits.ts';
import type { Context } from '../run/run.ts';
import { Refused } from '../run/refused.ts';
import { clip, list } from '../words.ts';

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

export const fieldType = (field: FieldDefinition): string =>
  field.enum
    ? `one of ${list(
        field.enum.map((value) => JSON.stringify(value)),
        'or',
      )}`
    : field.type;

const fits = (field: FieldDefinition, value: unknown): boolean =>
  HAS_TYPE[field.type](value) && (field.enum?.some((one) => one === value) ?? true);

/** What is wrong with values for declared fields. `spare` is the one undeclared name that is tolerated. */
export function fieldProblems(
  fields: Fields,
  values: Context,
  isRequired: (field: FieldDefinition) => boolean,
  spare: string,
): string[] {
  const foreign = Object.keys(values).filter((name) => name !== spare && !own(fields, name));
  const wrong = Object.entries(fields).flatMap(([name, field]) => {
    const value = own(values, name);
    if (value == null) return isRequired(field) ? [`${name} is missing (${fieldType(field)})`] : [];
    return fits(field, value) ? [] : [`${name} must be ${fieldType(field)}`];
  });
  return [...wrong, ...foreign.map((name) => `${clip(name, 60)} is not one of them`)];
}

export const without = (data: Context, drop: (name: string) => boolean): Context =>
  Object.keys(data).some(drop)
    ? Object.fromEntries(Object.entries(data).filter(([name]) => !drop(name)))
    : data;

/** Guards never read these from a context, and keeping them there would only mislead a reader. */
const posesAsEvidence = (name: string): boolean => name === 'observed' || name.startsWith(OBSERVED);

export const isTooLarge = (context: Context): boolean =>
  exceeds(JSON.stringify(context), LIMITS.contextBytes);

/** Lays data shallowly over a context, within the limits. */
export function merge(context: Context, data: Context | undefined): Context {
  if (data === undefined) return context;
  if (!isRecord(data) || isTooDeep(data)) {
    throw new Refused('limit', `The data must be an object at most ${LIMITS.nesting} levels deep.`);
  }
  const merged = { ...context, ...without(data, posesAsEvidence) };
  if (isTooLarge(merged)) {
    const limit = LIMITS.contextBytes / 1024;
    throw new Refused(
      'limit',
      `The context would pass its limit of ${limit} KiB. Keep long text in a file, and send its path.`,
    );
  }
  return merged;
}
