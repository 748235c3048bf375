import { get, isObject, keysOf, sameJson, type Path } from '../../canvas/json.ts';

export interface Merge {
  merged: unknown;
  /** Where both changed the same thing in different ways. `merged` holds mine there. */
  clashes: Path[];
}

/** Combines two people's changes to `base`, key by key. A list counts as one value, since its order has meaning. */
export function merge(base: unknown, mine: unknown, theirs: unknown, path: Path = []): Merge {
  if (sameJson(base, mine)) return { merged: theirs, clashes: [] };
  if (sameJson(base, theirs) || sameJson(mine, theirs) || path.at(-1) === '_position') {
    return { merged: mine, clashes: [] };
  }
  if (!isObject(mine) || !isObject(theirs)) return { merged: mine, clashes: [path] };
  const parts = [...new Set([...keysOf(mine), ...keysOf(theirs)])].map((key) => ({
    key,
    ...merge(get(base, key), get(mine, key), get(theirs, key), [...path, key]),
  }));
  const kept = parts.filter((part) => part.merged !== undefined);
  return {
    merged: Object.fromEntries(kept.map((part) => [part.key, part.merged])),
    clashes: parts.flatMap((part) => part.clashes),
  };
}
