import { getEdgeTarget } from '../../canvas/exits.ts';
import type { JsonPath } from '../../canvas/json.ts';
import { listKeys, getAtPath, setAtPath, pickUnusedName, isSameJson } from '../../canvas/json.ts';
import { deleteState, listStateNames, renameEntry } from '../model/edits.ts';
import { listAllExits } from '../model/references.ts';
import { findAnchors, isStatesPath, isSameContent, matchNames } from './match-names.ts';
import { listFacts } from './similarity.ts';
import type { Side, Versions, ResolveClash, Rename } from './types.ts';

const SIDES = ['mine', 'theirs'] as const;

/** Renames through unique names in between, so that one entry can take the name that another gives up. */
function renameAll(definition: unknown, path: JsonPath, pairs: [from: string, to: string][]): unknown {
  const changed = pairs.filter(([from, to]) => from !== to);
  const parked = changed.reduce(
    (next, [from], index) => renameEntry(next, path, from, `\0${index}`),
    definition,
  );
  return changed.reduce((next, [, to], index) => renameEntry(next, path, `\0${index}`, to), parked);
}

/** The one name that each entry of the base gets in all three versions. */
function chooseNames(
  versions: Versions,
  path: JsonPath,
  matches: Record<Side, Map<string, string>>,
  resolve: ResolveClash,
): Map<string, string> {
  const renamedTo = SIDES.flatMap((side) =>
    [...matches[side]].flatMap(([from, to]) => (from === to ? [] : to)),
  );
  const taken = SIDES.flatMap((side) =>
    listKeys(getAtPath(versions[side], ...path)).filter(
      (name) => ![...matches[side].values()].includes(name),
    ),
  );
  const wishes = listKeys(getAtPath(versions.base, ...path)).map((name) => {
    const [mine = name, theirs = name] = SIDES.map((side) => matches[side].get(name));
    const isClash = mine !== name && theirs !== name && mine !== theirs;
    const side = isClash
      ? resolve({ path: [...path, name], about: 'name', mine, theirs })
      : mine === name
        ? 'theirs'
        : 'mine';
    const wanted = { mine, theirs }[side];
    // A deleted entry whose name has gone to another entry chooses last.
    return { name, wanted, turn: wanted !== name ? 1 : renamedTo.includes(name) ? 2 : 0 };
  });
  const names = new Map<string, string>();
  for (const { name, wanted } of wishes.sort((a, b) => a.turn - b.turn)) {
    const free = pickUnusedName(wanted, taken);
    names.set(name, free);
    taken.push(free);
  }
  return names;
}

/** Puts a deleted entry back, and for a state also the ways in that were deleted with it. */
function restoreEntry(definition: unknown, base: unknown, path: JsonPath, name: string): unknown {
  const restored = setAtPath(definition, [...path, name], getAtPath(base, ...path, name));
  if (!isStatesPath(path)) return restored;
  const without = deleteState(base, name);
  const waysIn = [
    ...listStateNames(restored).flatMap((state) =>
      [
        ...listKeys(getAtPath(base, 'states', state, 'on')).map((event) => ['on', event]),
        ...['always', 'safe_next', 'on_max_visits'].map((field) => [field]),
      ].map((rest) => ['states', state, ...rest]),
    ),
    ...listKeys(getAtPath(base, 'interrupts')).map((key) => ['interrupts', key]),
    ['meta', 'failure_states'],
  ];
  return waysIn.reduce((next, at) => {
    const [before, after, now] = [base, without, next].map((version) => getAtPath(version, ...at));
    const wentWithState = !isSameJson(before, after) && (now === undefined || isSameJson(now, after));
    return wentWithState ? setAtPath(next, at, before) : next;
  }, restored);
}

/** Whether an edge into this state was added or changed. */
function hasNewWayIn(definition: unknown, base: unknown, name: string): boolean {
  const describeWaysIn = (source: unknown) =>
    listAllExits(source).flatMap(({ state, event, edge }) =>
      getEdgeTarget(edge) === name ? JSON.stringify([state, event, listFacts(edge)]) : [],
    );
  const before = describeWaysIn(base);
  return describeWaysIn(definition).some((way) => !before.includes(way));
}

/** Whether something began to refer to this state, guard or check. */
function hasNewReference(definition: unknown, base: unknown, path: JsonPath, name: string): boolean {
  if (path.length > 1) return false;
  const before = findAnchors(base, path)(name);
  return findAnchors(definition, path)(name).some((place) => !before.includes(place));
}

/**
 * Gives the entries of the object at `path` the same names in all three versions, so that they can be merged key by
 * key. It also settles each entry that one side deleted while the other renamed it, changed it or began to use it.
 */
export function alignNames(
  versions: Versions,
  path: JsonPath,
  resolve: ResolveClash,
): { versions: Versions; renames: Rename[] } {
  const matches = {
    mine: matchNames(versions.base, versions.mine, path),
    theirs: matchNames(versions.base, versions.theirs, path),
  };
  const names = [...chooseNames(versions, path, matches, resolve)];
  const alignSide = (side: Side) =>
    renameAll(
      versions[side],
      path,
      names.flatMap(([name, chosen]): [string, string][] => {
        const own = matches[side].get(name);
        return own === undefined ? [] : [[own, chosen]];
      }),
    );
  const aligned = {
    base: renameAll(versions.base, path, names),
    mine: alignSide('mine'),
    theirs: alignSide('theirs'),
  };
  const unsettled = { ...aligned };

  for (const [name, chosen] of names) {
    const [keeper, other] = SIDES.filter((side) => matches[side].has(name));
    if (!keeper || other) continue;
    const at = [...path, chosen];
    const kept = getAtPath(unsettled[keeper], ...at);
    const isEdited =
      matches[keeper].get(name) !== name ||
      !isSameContent(kept, getAtPath(aligned.base, ...at)) ||
      hasNewReference(unsettled[keeper], aligned.base, path, chosen) ||
      (isStatesPath(path) && hasNewWayIn(unsettled[keeper], aligned.base, chosen));
    const deleter = keeper === 'mine' ? 'theirs' : 'mine';
    if (
      isEdited &&
      resolve({ path: at, about: 'value', mine: undefined, theirs: undefined, [keeper]: kept }) === keeper
    )
      aligned[deleter] = restoreEntry(aligned[deleter], aligned.base, path, chosen);
    else
      aligned[keeper] =
        isStatesPath(path) && isEdited
          ? deleteState(aligned[keeper], chosen)
          : setAtPath(aligned[keeper], at, undefined);
  }

  const survives = (name: string) =>
    SIDES.some((side) => getAtPath(aligned[side], ...path, name) !== undefined);
  const renames = names.flatMap(([from, to]) => (from !== to && survives(to) ? { path, from, to } : []));
  return { versions: aligned, renames };
}
