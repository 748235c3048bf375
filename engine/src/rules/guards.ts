import { getOwn, isSameJson } from '../json.ts';
import { describeCondition, listConditionFields, FILES_EDITED, OBSERVED } from '../language/conditions.ts';
import type { Comparison } from '../language/schema.ts';
import type { Condition } from '../language/workflow.ts';
import type { ContextData, Run } from '../run/run.ts';
import { truncate, formatList } from '../text.ts';
import { getCheckResult } from './checks.ts';

/** What a guard can see. */
export interface GuardFacts {
  run: Run;
  scope: string;
  context: ContextData;
}

function readField(field: string, { run, scope, context }: GuardFacts): unknown {
  if (field === OBSERVED + FILES_EDITED) return run.edited.length;
  if (field.startsWith(OBSERVED)) return getCheckResult(run, scope, field.slice(OBSERVED.length));
  if (Object.hasOwn(context, field)) return context[field];
  return field
    .split('.')
    .reduce<unknown>(
      (value, key) => (typeof value === 'object' ? getOwn(value as ContextData | null, key) : undefined),
      context,
    );
}

export function compareValues(actual: unknown, op: Comparison['op'], wanted: unknown): boolean {
  if (actual === undefined) return op === 'not_exists';
  const numbers = typeof actual === 'number' && typeof wanted === 'number';
  switch (op) {
    case 'eq':
      return isSameJson(actual, wanted);
    case 'neq':
      return !isSameJson(actual, wanted);
    case 'gt':
      return numbers && actual > wanted;
    case 'gte':
      return numbers && actual >= wanted;
    case 'lt':
      return numbers && actual < wanted;
    case 'lte':
      return numbers && actual <= wanted;
    case 'in':
      return Array.isArray(wanted) && wanted.some((one) => isSameJson(one, actual));
    case 'contains':
      if (Array.isArray(actual)) return actual.some((one) => isSameJson(one, wanted));
      return typeof actual === 'string' && typeof wanted === 'string' && actual.includes(wanted);
    case 'exists':
      return actual !== null;
    case 'not_exists':
      return actual === null;
  }
}

/** `settled` keeps shared guards from being worked out again, which could take exponential time. */
function conditionHolds(condition: Condition, facts: GuardFacts, settled?: Map<Condition, boolean>): boolean {
  if (condition.kind === 'compare')
    return compareValues(readField(condition.field, facts), condition.op, condition.value);
  const known = settled ?? new Map<Condition, boolean>();
  const inner = (one: Condition): boolean => conditionHolds(one, facts, known);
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

export const allConditionsHold = (conditions: readonly Condition[], facts: GuardFacts): boolean =>
  conditions.every((condition) => conditionHolds(condition, facts));

function describeFieldValue(field: string, facts: GuardFacts): string {
  const value = readField(field, facts);
  if (value !== undefined) return `${field} is ${truncate(JSON.stringify(value), 80)}`;
  if (!field.startsWith(OBSERVED)) return `${field} is not set (send it in data)`;
  return `the check "${field.slice(OBSERVED.length)}" has not been seen to run since the last change`;
}

/** What the failing conditions need, and what is so instead. */
export function describeUnmetConditions(conditions: readonly Condition[], facts: GuardFacts): string {
  const unmet = conditions.filter((condition) => !conditionHolds(condition, facts));
  const needs = unmet.map(
    (one) => `${truncate(describeCondition(one))}${one.name === undefined ? '' : ` (guard ${one.name})`}`,
  );
  return `needs ${formatList(needs)}, but ${formatList(listConditionFields(unmet).map((field) => describeFieldValue(field, facts)))}`;
}
