import type { OutcomeDifference, Outcome } from '@statewright/engine/internal';

export type SimilarDifferences = [OutcomeDifference, ...OutcomeDifference[]];

const getVerdictKey = (outcome: Outcome) => [outcome.verdict, 'rule' in outcome && outcome.rule];

/** Gathers the calls whose verdict changes in the same way, in one state and by one rule. */
export function groupSimilarDifferences(changes: OutcomeDifference[]): SimilarDifferences[] {
  const groups = new Map<string, SimilarDifferences>();
  for (const change of changes) {
    const key = JSON.stringify([change.state, getVerdictKey(change.before), getVerdictKey(change.after)]);
    const group = groups.get(key);
    if (group) group.push(change);
    else groups.set(key, [change]);
  }
  return [...groups.values()];
}
