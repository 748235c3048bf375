import { z } from 'zod';
import { quoteName } from './findings.ts';
import { listNames, createSpellChecker } from './spelling.ts';

export type Schema = z.core.$ZodType;

/** A schema without the wrappers that make it optional or recursive. */
export function unwrapSchema(schema: Schema): Schema {
  const wrapped =
    schema instanceof z.ZodOptional || schema instanceof z.ZodNullable || schema instanceof z.ZodLazy;
  return wrapped ? unwrapSchema(schema.unwrap()) : schema;
}

const knownForms = new WeakMap<Schema, Schema[]>();

/** The alternatives of a union, or else the schema alone. */
export function listAlternatives(schema: Schema): Schema[] {
  let forms = knownForms.get(schema);
  if (!forms) {
    const inner = unwrapSchema(schema);
    knownForms.set(
      schema,
      (forms = inner instanceof z.ZodUnion ? inner.options.flatMap(listAlternatives) : [inner]),
    );
  }
  return forms;
}

export const listRequiredKeys = (schema: z.ZodObject): string[] =>
  Object.keys(schema.shape).filter((key) => !(schema.shape[key] instanceof z.ZodOptional));

function listChoices(schema: Schema): string[] | undefined {
  if (schema instanceof z.ZodEnum) return schema.options.map(String);
  return schema instanceof z.ZodLiteral ? [...schema.values].map(String) : undefined;
}

/** What a schema takes, in words. */
export function describeExpected(schema: Schema): string {
  const choices = listChoices(schema);
  if (choices) return `${choices.length > 1 ? 'one of ' : ''}${listNames(choices)}`;
  if (schema instanceof z.ZodString) return 'text';
  if (schema instanceof z.ZodBoolean) return 'true or false';
  if (schema instanceof z.ZodArray) return 'a list';
  if (schema instanceof z.ZodNumber) {
    if (schema.format === 'safeint') return `a whole number, ${schema.minValue} or more`;
    return schema.minValue === 0 ? 'a number above 0' : 'a number';
  }
  if (schema instanceof z.ZodUnion)
    return [...new Set(listAlternatives(schema).map(describeExpected))].join(' or ');
  return 'an object';
}

export function describeFound(value: unknown): string {
  if (typeof value === 'string') return value === '' ? 'nothing' : `the text ${quoteName(value)}`;
  if (Array.isArray(value)) return 'a list';
  return typeof value === 'object' && value !== null ? 'an object' : String(value);
}

/** A hint for a common mistake, such as a quoted number. Undefined for any other. */
export function suggestFix(schema: Schema, value: unknown): string | undefined {
  if (typeof value !== 'string' || value === '') return undefined;
  const meant = createSpellChecker(listChoices(schema) ?? [], 4)(value);
  if (meant) return `Did you mean "${meant}"?`;
  if (
    schema instanceof z.ZodArray &&
    listAlternatives(schema.element).some((form) => form instanceof z.ZodString)
  )
    return `Put it in a list: [${quoteName(value)}].`;
  if (schema instanceof z.ZodBoolean) return 'Write true or false, without quotes.';
  return schema instanceof z.ZodNumber && /^\d+$/.test(value) ? 'Write it without quotes.' : undefined;
}
