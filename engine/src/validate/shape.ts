import { z } from 'zod';
import { isRecord, getOwn } from '../json.ts';
import { definitionSchema, type Definition } from '../language/schema.ts';
import {
  unwrapSchema,
  describeExpected,
  listAlternatives,
  describeFound,
  suggestFix,
  listRequiredKeys,
  type Schema,
} from './expected.ts';
import { quoteName, type FindingCode, type FindingCollector, type PathSegments } from './findings.ts';
import { checkUnknownKey, findNearMiss } from './keys.ts';
import { listNames } from './spelling.ts';

/** What later checks see in place of a value that is unusable. */
function createPlaceholder(schema: Schema): unknown {
  const [form] = schema instanceof z.ZodOptional ? [] : listAlternatives(schema);
  if (form instanceof z.ZodString) return '';
  if (form instanceof z.ZodArray) return [];
  if (form instanceof z.ZodRecord) return {};
  if (!(form instanceof z.ZodObject)) return undefined;
  return Object.fromEntries(
    listRequiredKeys(form).map((key) => [key, createPlaceholder(form.shape[key] as Schema)]),
  );
}

const getDescription = (schema: Schema): string | undefined => z.globalRegistry.get(schema)?.description;

/** Walks a value beside its schema. Zod's own errors stop at a union's edge, and skip a key named `__proto__`. */
class ShapeChecker {
  readonly #report: FindingCollector;

  constructor(report: FindingCollector) {
    this.#report = report;
  }

  value(schema: Schema, value: unknown, at: PathSegments): unknown {
    const forms = listAlternatives(schema);
    if (forms[0] instanceof z.ZodUnknown) return value;
    if (value == null && schema instanceof z.ZodOptional) return undefined;
    for (const form of forms) {
      if (form instanceof z.ZodArray) {
        if (Array.isArray(value)) return this.#list(form, value, at);
      } else if (form instanceof z.ZodRecord) {
        if (isRecord(value)) return this.#record(form, value, at);
      } else if (form instanceof z.ZodObject) {
        if (isRecord(value)) return this.#oneOf(forms, value, at) ?? createPlaceholder(schema);
      } else if (z.safeParse(form, value).success) return value;
    }
    const inner = unwrapSchema(schema);
    const description = getDescription(schema);
    const hint =
      suggestFix(inner, value) ?? (description ? `${description}.` : `Write ${describeExpected(inner)}.`);
    this.#refuse(
      'bad_value',
      at,
      `Expected ${describeExpected(inner)}, but found ${describeFound(value)}.`,
      hint,
    );
    return createPlaceholder(schema);
  }

  #refuse(code: FindingCode, at: PathSegments, message: string, hint: string): void {
    this.#report.add(code, at, message, hint);
    this.#report.markUnusable(at);
  }

  #list(schema: z.ZodArray, items: unknown[], at: PathSegments): unknown[] {
    if (items.length === 0 && !schema.safeParse(items).success)
      this.#refuse('bad_value', at, 'This list may not be empty.', 'Add an entry, or remove the list.');
    return items.map((item, index) => this.value(schema.element, item, [...at, index]));
  }

  #record(schema: z.ZodRecord, record: Record<string, unknown>, at: PathSegments): Record<string, unknown> {
    if (Object.hasOwn(record, '') && !z.safeParse(schema.keyType, '').success)
      this.#refuse('bad_value', [...at, ''], 'A name may not be empty.', 'Give it a name.');
    return Object.fromEntries(
      Object.entries(record).map(([key, value]) => [key, this.value(schema.valueType, value, [...at, key])]),
    );
  }

  /** The alternatives of a union of objects are told apart by their first required key. */
  #oneOf(all: Schema[], value: Record<string, unknown>, at: PathSegments): unknown {
    const forms = all.filter((form) => form instanceof z.ZodObject);
    const [only] = forms;
    if (only && forms.length === 1) return this.#object(only, value, at);
    const mark = (form: z.ZodObject): string => listRequiredKeys(form)[0] ?? '';
    const marked = forms.filter((form) => getOwn(value, mark(form)) != null);
    if (marked.length > 1) {
      const message = `${listNames(marked.map(mark))} cannot stand in one object: all but one would be ignored.`;
      this.#refuse('mixed_forms', at, message, 'Keep one of them.');
      return undefined;
    }
    const hasKeyOf = (form: z.ZodObject): boolean =>
      Object.keys(value).some((key) => listRequiredKeys(form).includes(findNearMiss(form, key) ?? ''));
    const form = marked[0] ?? forms.find(hasKeyOf);
    if (form) return this.#object(form, value, at);
    this.#refuse('missing_key', at, `One of ${listNames(forms.map(mark))} is missing.`, 'Add it.');
    return undefined;
  }

  #object(schema: z.ZodObject, value: Record<string, unknown>, at: PathSegments): Record<string, unknown> {
    const unknown = Object.keys(value).filter((key) => !Object.hasOwn(schema.shape, key));
    for (const key of unknown) checkUnknownKey(this.#report, schema, [...at, key], value[key]);
    const usable: Record<string, unknown> = {};
    for (const [key, field] of Object.entries<Schema>(schema.shape)) {
      if (getOwn(value, key) !== undefined) usable[key] = this.value(field, value[key], [...at, key]);
      else if (!(field instanceof z.ZodOptional)) {
        const about = getDescription(field) ?? `It takes ${describeExpected(unwrapSchema(field))}`;
        if (!unknown.some((other) => findNearMiss(schema, other) === key))
          this.#report.add('missing_key', [...at, key], `${quoteName(key)} is missing.`, `Add it. ${about}.`);
        this.#report.markUnusable([...at, key]);
        usable[key] = createPlaceholder(field);
      }
    }
    return usable;
  }
}

/** Reports all that is wrong with the shape, and returns a copy that the other checks can walk all the same. */
export const checkShape = (report: FindingCollector, value: unknown): Definition =>
  new ShapeChecker(report).value(definitionSchema, value, []) as Definition;
