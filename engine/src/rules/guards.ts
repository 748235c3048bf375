import { getOwn, isSameJson } from '../json.ts';
import {
  describeCondition,
  listConditionFields,
  FILES_EDITED,
  parseObservedField,
  type ObservedField,
} from '../language/conditions.ts';
import type { Comparison } from '../language/schema.ts';
import type { Condition, Workflow } from '../language/workflow.ts';
import type { ContextData, Run } from '../run/run.ts';
import { truncate, formatList } from '../text.ts';
import { countFilesChanged, listAgentFiles } from '../tree/checkout.ts';
import { describeCheck } from './check-text.ts';
import { countNewFailures, getCheckResult, getTestCounts } from './evidence.ts';

/** What a guard can see. */
export interface GuardFacts {
  run: Run;
  workflow: Workflow;
  context: ContextData;
  /** Tests that already failed before the first edit do not fail their check. */
  excuseOldFailures?: boolean;
}

const parseField = (field: string, { checks }: Workflow): ObservedField | undefined =>
  parseObservedField(field, (name) => checks.has(name));

function readObservedField(field: ObservedField, { run, workflow, excuseOldFailures }: GuardFacts): unknown {
  if (field.kind !== 'check') {
    if (!run.checkouts) return run.edited.length;
    return field.kind === FILES_EDITED
      ? listAgentFiles(run.checkouts).length
      : countFilesChanged(run.checkouts);
  }
  const name = { scope: workflow.scope, check: field.check };
  if (!field.count) return getCheckResult(run, name, excuseOldFailures);
  return field.count === 'new_failures'
    ? countNewFailures(run, name)
    : getTestCounts(run, name)?.[field.count];
}

function readField(field: string, facts: GuardFacts): unknown {
  const { workflow, context } = facts;
  const observed = parseField(field, workflow);
  if (observed) return readObservedField(observed, facts);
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
  const observed = parseField(field, facts.workflow);
  if (observed?.kind !== 'check') return `${field} is not set (send it in data)`;
  const name = { scope: facts.workflow.scope, check: observed.check };
  const status = describeCheck(facts.run, name);
  return getCheckResult(facts.run, name) ? `${status} with no summary to read ${field} from` : status;
}

/** What the failing conditions need, and what is so instead. */
export function describeUnmetConditions(conditions: readonly Condition[], facts: GuardFacts): string {
  const unmet = conditions.filter((condition) => !conditionHolds(condition, facts));
  const needs = unmet.map(
    (one) => `${truncate(describeCondition(one))}${one.name === undefined ? '' : ` (guard ${one.name})`}`,
  );
  return `needs ${formatList(needs)}, but ${formatList([...new Set(listConditionFields(unmet).map((field) => describeFieldValue(field, facts)))])}`;
}
