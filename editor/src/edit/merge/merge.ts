import { classifyEdge, getEdgeTarget } from '../../canvas/exits.ts';
import type { JsonPath } from '../../canvas/json.ts';
import { isObject, listKeys, asArray, getAtPath, setAtPath, isSameJson } from '../../canvas/json.ts';
import { listStateNames, forgetPositions, expandShorthand, collapseShorthand } from '../model/edits.ts';
import { alignItems } from './align-items.ts';
import { alignNames } from './align-names.ts';
import type { Side, Versions, Clash, ResolveClash, Rename } from './types.ts';

export interface MergeResult {
  merged: unknown;
  /** In the order in which `choices` answers them. */
  clashes: Clash[];
  renames: Rename[];
}

/** The objects whose keys are names that the author chose. States come first, since events are matched by their targets. */
const TOP_MAPS = ['states', 'guards', 'checks', 'interrupts', 'inputs', 'context'];
const STATE_MAPS = ['on', 'output', 'env_overrides'];

const isNamedMap = (path: JsonPath): boolean =>
  path.length === 1
    ? TOP_MAPS.includes(String(path[0]))
    : path.length === 3 && path[0] === 'states' && STATE_MAPS.includes(String(path[2]));

const isEvent = (path: JsonPath): boolean => path.length === 4 && path[0] === 'states' && path[2] === 'on';

const mapVersions = <T>({ base, mine, theirs }: Versions, change: (value: unknown) => T): Versions<T> => ({
  base: change(base),
  mine: change(mine),
  theirs: change(theirs),
});

function mergeLists(lists: Versions<unknown[]>, path: JsonPath, resolve: ResolveClash): unknown[] {
  const { mine, theirs } = lists;
  const chooseWhole = () => lists[resolve({ path, about: 'value', mine, theirs })];
  const merged = alignItems(lists)
    ?.map((item, index) => mergeValues(item, [...path, index], resolve))
    .filter((item) => item !== undefined);
  // An empty list has a meaning that neither side chose: with no `allowed_commands`, the level alone decides.
  return !merged || (merged.length === 0 && mine.length > 0 && theirs.length > 0) ? chooseWhole() : merged;
}

function mergeObjects(values: Versions, path: JsonPath, resolve: ResolveClash): Record<string, unknown> {
  const entries = [...new Set([...listKeys(values.mine), ...listKeys(values.theirs)])].map((key) => [
    key,
    mergeValues(
      mapVersions(values, (value) => getAtPath(value, key)),
      [...path, key],
      resolve,
    ),
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** An event may be written as a target, an edge or a list of edges, and each side may have chosen another form. */
function mergeEdges(values: Versions, path: JsonPath, resolve: ResolveClash): unknown {
  const lists = mapVersions(values, (value) => [value].flat().map((edge) => expandShorthand(edge, 'target')));
  const edges = mergeLists(lists, path, resolve).map((edge) => collapseShorthand(edge, 'target'));
  return edges.length > 1 ? edges : edges[0];
}

/** False where parts of both would make something that neither person wrote. */
function canMix({ base, mine, theirs }: Versions, path: JsonPath): boolean {
  const areNewNamesakes = base === undefined && isNamedMap(path.slice(0, -1));
  const isComparison = [mine, theirs].some((value) => getAtPath(value, 'op') !== undefined);
  const areDifferentMoves =
    isEvent(path.slice(0, -1)) &&
    classifyEdge(mine) !== classifyEdge(theirs) &&
    getEdgeTarget(mine) !== getEdgeTarget(theirs);
  return !areNewNamesakes && !isComparison && !areDifferentMoves;
}

function mergeValues(values: Versions, path: JsonPath, resolve: ResolveClash): unknown {
  const { base, mine, theirs } = values;
  if (isSameJson(base, mine)) return theirs;
  if (isSameJson(base, theirs) || isSameJson(mine, theirs)) return mine;

  // Removing the last entry of a map removes the map, which is no objection to the other side's entries.
  if (isNamedMap(path) && [mine, theirs].every((map) => map === undefined || isObject(map)))
    return mergeObjects(values, path, resolve);
  if (canMix(values, path) && mine !== undefined && theirs !== undefined) {
    if (isEvent(path)) return mergeEdges(values, path, resolve);
    if (Array.isArray(mine) && Array.isArray(theirs))
      return mergeLists(mapVersions(values, asArray), path, resolve);
    if (isObject(mine) && isObject(theirs)) return mergeObjects(values, path, resolve);
  }
  return values[resolve({ path, about: 'value', mine, theirs })];
}

/** Layout never clashes: a state goes where I moved it, or else where they have it. */
const restorePositions = (merged: unknown, versions: Versions): unknown =>
  listStateNames(merged).reduce((next, name) => {
    const path = ['states', name, '_position'];
    const { base, mine, theirs } = mapVersions(versions, (version) => getAtPath(version, ...path));
    return setAtPath(next, path, isSameJson(base, mine) ? theirs : mine);
  }, merged);

/** Combines two people's changes to one definition. A clash for which `choices` has no answer yet goes my way. */
export function mergeDefinitions(given: Versions, choices: readonly (Side | undefined)[] = []): MergeResult {
  const clashes: Clash[] = [];
  const renames: Rename[] = [];
  const resolve: ResolveClash = (clash) => choices[clashes.push(clash) - 1] ?? 'mine';
  let versions = given;

  function align(path: JsonPath): void {
    const aligned = alignNames(versions, path, resolve);
    versions = aligned.versions;
    renames.push(...aligned.renames);
  }

  for (const key of TOP_MAPS) {
    align([key]);
    if (key !== 'states') continue;
    const isInBoth = (state: string) =>
      [versions.mine, versions.theirs].every((one) => getAtPath(one, key, state) !== undefined);
    for (const state of listStateNames(versions.base).filter(isInBoth))
      for (const map of STATE_MAPS) align([key, state, map]);
  }
  const merged = mergeValues(mapVersions(versions, forgetPositions), [], resolve);
  return { merged: restorePositions(merged, versions), clashes, renames };
}
