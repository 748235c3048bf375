import { isObject, isSameJson, pickUnusedName } from '../../canvas/json.ts';
import { listFacts, measureSimilarity, pairBest } from './similarity.ts';
import type { Versions } from './types.ts';

const MIN_SIMILARITY = 0.5;

/** Gives each item an id: the same as in `base` if it is, or is an edit of, an item there. */
function identifyItems(base: unknown[], items: unknown[]): Map<string, unknown> {
  const candidates = items.flatMap((item, from) =>
    base.flatMap((original, to) => {
      const nearness = -Math.abs(from - to) / 1000;
      if (isSameJson(item, original)) return { from, to, score: 2 + nearness };
      if (!isObject(item) || !isObject(original)) return [];
      const similarity = measureSimilarity(listFacts(item), listFacts(original));
      return similarity >= MIN_SIMILARITY || from === to ? { from, to, score: similarity + nearness } : [];
    }),
  );
  const origins = pairBest(candidates);
  const identified = new Map<string, unknown>();
  for (const [index, item] of items.entries()) {
    // An item that both sides have added gets the same id on both, and so appears once.
    const id = origins.has(index) ? String(origins.get(index)) : `+${JSON.stringify(item)}`;
    identified.set(pickUnusedName(id, [...identified.keys()]), item);
  }
  return identified;
}

/** Each item of three versions of a list, in the combined order. Undefined if the sides have reordered it differently. */
export function alignItems(lists: Versions<unknown[]>): Versions[] | undefined {
  const base = new Map(lists.base.map((item, index) => [String(index), item]));
  const [mine, theirs] = [identifyItems(lists.base, lists.mine), identifyItems(lists.base, lists.theirs)];
  const getOrder = (items: Map<string, unknown>) =>
    [...items.keys()].filter((id) => base.has(id) && mine.has(id) && theirs.has(id)).join();
  if (new Set([base, mine, theirs].map(getOrder)).size === 3) return undefined;

  const [leading, following] = getOrder(theirs) === getOrder(base) ? [mine, theirs] : [theirs, mine];
  const ids = [...leading.keys()];
  // An item that only the other side has goes before the one that follows it there.
  let before = ids.length;
  for (const id of [...following.keys()].reverse()) {
    if (ids.includes(id)) before = ids.indexOf(id);
    else ids.splice(before, 0, id);
  }
  return ids.map((id) => ({ base: base.get(id), mine: mine.get(id), theirs: theirs.get(id) }));
}
