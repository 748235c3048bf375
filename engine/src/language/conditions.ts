import { getOwn } from '../json.ts';
import type { Comparison, Definition, GuardRef } from './schema.ts';
import type { Condition } from './workflow.ts';

export const OBSERVED = 'observed.';
/** Observed like a check, but numbers. */
export const FILES_EDITED = 'files_edited';
export const FILES_CHANGED = 'files_changed';
export const CHECK_COUNTS = ['passed', 'failed', 'skipped', 'new_failures'] as const;

export type ObservedField =
  | { kind: typeof FILES_EDITED | typeof FILES_CHANGED }
  | { kind: 'check'; check: string; count?: (typeof CHECK_COUNTS)[number] };

/** What an `observed.` field reads; undefined for a field of the context. A check's whole name wins over a count. */
export function parseObservedField(
  field: string,
  isCheck: (name: string) => boolean,
): ObservedField | undefined {
  if (!field.startsWith(OBSERVED)) return undefined;
  const name = field.slice(OBSERVED.length);
  if (name === FILES_EDITED || (name === FILES_CHANGED && !isCheck(name))) return { kind: name };
  const count = isCheck(name) ? undefined : CHECK_COUNTS.find((one) => name.endsWith(`.${one}`));
  return count
    ? { kind: 'check', check: name.slice(0, -count.length - 1), count }
    : { kind: 'check', check: name };
}

/** Resolves guards against a definition. Each named guard is compiled once and shared. */
export function createConditionCompiler(definition: Definition): (guard: GuardRef) => Condition {
  const named = new Map<string, Condition | undefined>();

  function byName(name: string): Condition {
    const known = named.get(name);
    if (known) return known;
    if (named.has(name)) throw new Error(`The guard "${name}" refers to itself.`);
    const guard = getOwn(definition.guards, name);
    if (!guard) throw new Error(`The guard "${name}" is not defined.`);
    named.set(name, undefined);
    const condition = { ...compile(guard), name };
    named.set(name, condition);
    return condition;
  }

  function compile(guard: GuardRef): Condition {
    if (typeof guard === 'string') return byName(guard);
    const { all, any, not } = guard as { all?: GuardRef[]; any?: GuardRef[]; not?: GuardRef };
    if (all) return { kind: 'all', of: all.map(compile) };
    if (any) return { kind: 'any', of: any.map(compile) };
    if (not) return { kind: 'not', of: compile(not) };
    const { field, op, value } = guard as Comparison;
    return { kind: 'compare', field, op, value };
  }

  return compile;
}

/** Every field that the conditions read. */
export function listConditionFields(conditions: readonly Condition[]): string[] {
  const seen = new Set(conditions);
  const fields = new Set<string>();
  for (const condition of seen) {
    if (condition.kind === 'compare') fields.add(condition.field);
    else for (const inner of [condition.of].flat()) seen.add(inner);
  }
  return [...fields];
}

const SYMBOLS: Record<Comparison['op'], string> = {
  eq: '=',
  neq: '≠',
  gt: '>',
  gte: '≥',
  lt: '<',
  lte: '≤',
  in: 'is in',
  contains: 'contains',
  exists: 'is set',
  not_exists: 'is not set',
};

/** A condition in words. Deeper down, named guards stand by their names. */
export function describeCondition(condition: Condition, depth = 0): string {
  if (condition.kind === 'compare') {
    const { field, op, value } = condition;
    return `${field} ${SYMBOLS[op]}${op.endsWith('exists') ? '' : ` ${JSON.stringify(value)}`}`;
  }
  if (condition.name !== undefined && depth > 1) return condition.name;
  if (condition.kind === 'not') return `not (${describeCondition(condition.of, depth + 1)})`;
  const text = condition.of
    .map((inner) => describeCondition(inner, depth + 1))
    .join(condition.kind === 'all' ? ' and ' : ' or ');
  return condition.of.length > 1 ? `(${text})` : text;
}
