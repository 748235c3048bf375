import type { Tally } from './run.ts';

export const getCount = (tally: Tally, name: string): number => tally.find(([one]) => one === name)?.[1] ?? 0;

/** A tally with each of the names counted up or down. One that reaches zero is dropped. */
export function addToTally(tally: Tally, names: readonly string[], by = 1): Tally {
  const counts = new Map(tally);
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + by);
  return [...counts].filter(([, count]) => count > 0);
}
