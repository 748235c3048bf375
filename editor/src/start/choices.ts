import type { Condition, State } from '@statewright/engine/internal';

/** The answers that a question's own guards look for, so that nobody has to guess their spelling. */
export function listAnswerChoices({ always, definition }: State): unknown[] {
  const seen = new Set(always.flatMap(({ conditions }) => conditions));
  const choices = new Set<unknown>();
  // A set is iterated as it grows, which walks shared guards once each.
  for (const condition of seen) {
    for (const part of listSubconditions(condition)) seen.add(part);
    if (condition.kind !== 'compare' || condition.field !== definition.ask?.into) continue;
    if (condition.op === 'eq' || condition.op === 'neq') choices.add(condition.value);
    if (condition.op === 'in' && Array.isArray(condition.value)) choices.add(condition.value[0]);
  }
  const booleans = choices.has(true) || choices.has(false) ? [true, false] : [];
  return [...new Set([...booleans, ...choices])].filter((choice) => choice != null);
}

const listSubconditions = (condition: Condition): Condition[] =>
  condition.kind === 'compare' ? [] : [condition.of].flat();
