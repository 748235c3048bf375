import { z } from 'zod';
import { quote } from './findings.ts';
import { listNames, speller } from './spelling.ts';

export type Schema = z.core.$ZodType;

/** A schema without the wrappers that make it optional or recursive. */
export function bare(schema: Schema): Schema {
  const wrapped =
    schema instanceof z.ZodOptional || schema instanceof z.ZodNullable || schema instanceof z.ZodLazy;
  return wrapped ? bare(schema.unwrap()) : schema;
}

const knownForms = new WeakMap<Schema, Schema[]>();

/** The alternatives of a union, or else the schema alone. */
export function formsOf(schema: Schema): Schema[] {
  let forms = knownForms.get(schema);
  if (!forms) {
    const inner = bare(schema);
    knownForms.set(schema, (forms = inner instanceof z.ZodUnion ? inner.options.flatMap(formsOf) : [inner]));
  }
  return forms;
}

export const requiredKeys = (schema: z.ZodObject): string[] =>
  Object.keys(schema.shape).filter((key) => !(schema.shape[key] instanceof z.ZodOptional));

function choicesOf(schema: Schema): string[] | undefined {
  if (schema instanceof z.ZodEnum) return schema.options.map(String);
  return schema instanceof z.ZodLiteral ? [...schema.values].map(String) : undefined;
}

/** What a schema takes, in words. */
export function expected(schema: Schema): string {
  const choices = choicesOf(schema);
  if (choices) return `${choices.length > 1 ? 'one of ' : ''}${listNames(choices)}`;
  if (schema instanceof z.ZodString) return 'text';
  if (schema instanceof z.ZodBoolean) return 'true or false';
  if (schema instanceof z.ZodArray) return 'a list';
  if (schema instanceof z.ZodNumber) {
    if (schema.format === 'safeint') return `a whole number, ${schema.minValue} or more`;
    return schema.minValue === 0 ? 'a number above 0' : 'a number';
  }
  if (schema instanceof z.ZodUnion) return [...new Set(formsOf(schema).map(expected))].join(' or ');
  return 'an object';
}

export function found(value: unknown): string {
  if (typeof value === 'string') return value === '' ? 'nothing' : `the text ${quote(value)}`;
  if (Array.isArray(value)) return 'a list';
  return typeof value === 'object' && value !== null ? 'an object' : String(value);
}

/** How to mend the slips that people really make; undefined for any other. */
export function mendingOf(schema: Schema, value: unknown): string | undefined {
  if (typeof value !== 'string' || value === '') return undefined;
  const meant = speller(choicesOf(schema) ?? [], 4)(value);
  if (meant) return `Did you mean "${meant}"?`;
  if (schema instanceof z.ZodArray && formsOf(schema.element).some((form) => form instanceof z.ZodString))
    return `Put it in a list: [${quote(value)}].`;
  if (schema instanceof z.ZodBoolean) return 'Write true or false, without quotes.';
  return schema instanceof z.ZodNumber && /^\d+$/.test(value) ? 'Write it without quotes.' : undefined;
}
