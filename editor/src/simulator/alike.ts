import type { OutcomeDifference, Outcome } from '@statewright/engine/internal';

export type Alike = [OutcomeDifference, ...OutcomeDifference[]];

const rulingOf = (outcome: Outcome) => [outcome.verdict, 'rule' in outcome && outcome.rule];

/** Gathers the calls whose verdict changes in the same way, in one state and by one rule. */
export function groupAlike(changes: OutcomeDifference[]): Alike[] {
  const groups = new Map<string, Alike>();
  for (const change of changes) {
    const key = JSON.stringify([change.state, rulingOf(change.before), rulingOf(change.after)]);
    const group = groups.get(key);
    if (group) group.push(change);
    else groups.set(key, [change]);
  }
  return [...groups.values()];
}
