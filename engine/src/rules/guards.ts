import { own, sameJson } from '../json.ts';
import { conditionText, fieldsOf, FILES_EDITED, OBSERVED } from '../language/conditions.ts';
import type { Comparison } from '../language/schema.ts';
import type { Condition } from '../language/workflow.ts';
import type { Context, Run } from '../run/run.ts';
import { clip, list } from '../words.ts';
import { observedCheck } from './checks.ts';

/** What a guard can see. */
export interface Knowledge {
  run: Run;
  scope: string;
  context: Context;
}

function valueOf(field: string, { run, scope, context }: Knowledge): unknown {
  if (field === OBSERVED + FILES_EDITED) return run.edited.length;
  if (field.startsWith(OBSERVED)) return observedCheck(run, scope, field.slice(OBSERVED.length));
  if (Object.hasOwn(context, field)) return context[field];
  return field
    .split('.')
    .reduce<unknown>(
      (value, key) => (typeof value === 'object' ? own(value as Context | null, key) : undefined),
      context,
    );
}

export function compare(actual: unknown, op: Comparison['op'], wanted: unknown): boolean {
  if (actual === undefined) return op === 'not_exists';
  const numbers = typeof actual === 'number' && typeof wanted === 'number';
  switch (op) {
    case 'eq':
      return sameJson(actual, wanted);
    case 'neq':
      return !sameJson(actual, wanted);
    case 'gt':
      return numbers && actual > wanted;
    case 'gte':
      return numbers && actual >= wanted;
    case 'lt':
      return numbers && actual < wanted;
    case 'lte':
      return numbers && actual <= wanted;
    case 'in':
      return Array.isArray(wanted) && wanted.some((one) => sameJson(one, actual));
    case 'contains':
      if (Array.isArray(actual)) return actual.some((one) => sameJson(one, wanted));
      return typeof actual === 'string' && typeof wanted === 'string' && actual.includes(wanted);
    case 'exists':
      return actual !== null;
    case 'not_exists':
      return actual === null;
  }
}

/** `settled` keeps shared guards from being worked out again, which could take exponential time. */
function holds(condition: Condition, knowledge: Knowledge, settled?: Map<Condition, boolean>): boolean {
  if (condition.kind === 'compare')
    return compare(valueOf(condition.field, knowledge), condition.op, condition.value);
  const known = settled ?? new Map<Condition, boolean>();
  const inner = (one: Condition): boolean => holds(one, knowledge, known);
  const result =
    known.get(condition) ??
    (condition.kind === 'not'
      ? !inner(condition.of)
      : condition.kind === 'all'
        ? condition.of.every(inner)
        : condition.of.some(inner));
  known.set(condition, result);
  return result;
}

export const allHold = (conditions: readonly Condition[], knowledge: Knowledge): boolean =>
  conditions.every((condition) => holds(condition, knowledge));

function fieldText(field: string, knowledge: Knowledge): string {
  const value = valueOf(field, knowledge);
  if (value !== undefined) return `${field} is ${clip(JSON.stringify(value), 80)}`;
  if (!field.startsWith(OBSERVED)) return `${field} is not set (send it in data)`;
  return `the check "${field.slice(OBSERVED.length)}" has not been seen to run since the last change`;
}

/** What the failing conditions need, and what is so instead. */
export function unmetText(conditions: readonly Condition[], knowledge: Knowledge): string {
  const unmet = conditions.filter((condition) => !holds(condition, knowledge));
  const needs = unmet.map(
    (one) => `${clip(conditionText(one))}${one.name === undefined ? '' : ` (guard ${one.name})`}`,
  );
  return `needs ${list(needs)}, but ${list(fieldsOf(unmet).map((field) => fieldText(field, knowledge)))}`;
}
