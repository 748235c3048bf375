import { getAtPath, isObject, listKeys, isSameJson, type JsonPath } from '../../canvas/json.ts';

export interface MergeResult {
  merged: unknown;
  /** Where both changed the same thing in different ways. `merged` holds mine there. */
  clashes: JsonPath[];
}

/** Combines two people's changes to `base`, key by key. A list counts as one value, since its order has meaning. */
export function mergeDefinitions(
  base: unknown,
  mine: unknown,
  theirs: unknown,
  path: JsonPath = [],
): MergeResult {
  if (isSameJson(base, mine)) return { merged: theirs, clashes: [] };
  if (isSameJson(base, theirs) || isSameJson(mine, theirs) || path.at(-1) === '_position') {
    return { merged: mine, clashes: [] };
  }
  if (!isObject(mine) || !isObject(theirs)) return { merged: mine, clashes: [path] };
  const parts = [...new Set([...listKeys(mine), ...listKeys(theirs)])].map((key) => ({
    key,
    ...mergeDefinitions(getAtPath(base, key), getAtPath(mine, key), getAtPath(theirs, key), [...path, key]),
  }));
  const kept = parts.filter((part) => part.merged !== undefined);
  return {
    merged: Object.fromEntries(kept.map((part) => [part.key, part.merged])),
    clashes: parts.flatMap((part) => part.clashes),
  };
}
