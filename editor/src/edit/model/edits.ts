import { classifyEdge, getEdgeTarget, type EdgeKind } from '../../canvas/exits.ts';
import {
  listEntries,
  pickUnusedName,
  getAtPath,
  asArray,
  listKeys,
  renameKey,
  setAtPath,
  asString,
  type JsonPath,
} from '../../canvas/json.ts';
import type { Point } from '../../canvas/layout/geometry.ts';
import {
  listAllExits,
  listAssertionPaths,
  listGuardPaths,
  listOptionalStatePaths,
  listStatePaths,
} from './references.ts';

// Each edit returns a new definition in which only what it names has changed.

/** Goes backwards, so that removing an item from a list leaves the other paths true. */
const replaceReferences = (
  definition: unknown,
  paths: JsonPath[],
  from: string,
  to: string | undefined,
): unknown =>
  paths.reduceRight(
    (next, path) => (getAtPath(next, ...path) === from ? setAtPath(next, path, to) : next),
    definition,
  );

export const listStateNames = (definition: unknown): string[] => listKeys(getAtPath(definition, 'states'));

export function addState(definition: unknown, name: string, state: unknown): unknown {
  const next =
    listStateNames(definition).length === 0 ? setAtPath(definition, ['initial'], name) : definition;
  return setAtPath(next, ['states', name], state);
}

/** Changes all the states in one pass. Setting them one by one would copy the whole list for each. */
function mapStates(definition: unknown, change: (state: unknown, name: string) => unknown): unknown {
  const states = listEntries(getAtPath(definition, 'states'));
  const changed = states.map(([name, state]) => [name, change(state, name)] as const);
  if (changed.every(([, state], index) => state === states[index]?.[1])) return definition;
  return setAtPath(definition, ['states'], Object.fromEntries(changed));
}

export function moveStates(definition: unknown, moves: [string, Point][]): unknown {
  const places = new Map(moves);
  return mapStates(definition, (state, name) => {
    const place = places.get(name);
    if (!place) return state;
    return setAtPath(setAtPath(state, ['_position', 'x'], place.x), ['_position', 'y'], place.y);
  });
}

export const forgetPositions = (definition: unknown): unknown =>
  mapStates(definition, (state) => setAtPath(state, ['_position'], undefined));

export const pickEventName = (definition: unknown, state: string): string =>
  pickUnusedName('NEXT', listKeys(getAtPath(definition, 'states', state, 'on')));

export const connectStates = (definition: unknown, from: string, event: string, to: string): unknown =>
  setAtPath(definition, ['states', from, 'on', event], to);

/** Removes an item or entry, and the list that it leaves empty. */
function removeAtPath(definition: unknown, path: JsonPath): unknown {
  const parent = path.slice(0, -1);
  const lastItem = asArray(getAtPath(definition, ...parent)).length === 1;
  return setAtPath(definition, lastItem ? parent : path, undefined);
}

/**
 * Takes with it the plain edges and interrupts that lead there. The start, a fork, an invocation or an assertion that
 * needs the state is left for the validator to point out, because dropping it would drop a rule unnoticed.
 */
export function deleteState(definition: unknown, name: string): unknown {
  let next = setAtPath(definition, ['states', name], undefined);
  next = listAllExits(next)
    .filter(({ edge }) => classifyEdge(edge) === 'target' && getEdgeTarget(edge) === name)
    .reduceRight((rest, { path }) => removeAtPath(rest, path), next);
  next = replaceReferences(next, listOptionalStatePaths(next), name, undefined);
  for (const [key, interrupt] of listEntries(getAtPath(next, 'interrupts'))) {
    if (getAtPath(interrupt, 'target') === name) next = setAtPath(next, ['interrupts', key], undefined);
  }
  return next;
}

export const renameState = (definition: unknown, from: string, to: string): unknown =>
  renameKey(replaceReferences(definition, listStatePaths(definition), from, to), ['states'], from, to);

function renameGuard(definition: unknown, from: string, to: string): unknown {
  return renameKey(replaceReferences(definition, listGuardPaths(definition), from, to), ['guards'], from, to);
}

function renameCheck(definition: unknown, from: string, to: string): unknown {
  const fields = listGuardPaths(definition).map((path) => [...path, 'field']);
  const guarded = replaceReferences(definition, fields, `observed.${from}`, `observed.${to}`);
  const asserted = replaceReferences(
    guarded,
    listAssertionPaths(definition, 'only_after', 'check'),
    from,
    to,
  );
  return renameKey(asserted, ['checks'], from, to);
}

/** Assertions follow, unless another state still gates an event of the old name. */
function renameEvent(definition: unknown, state: string, from: string, to: string): unknown {
  const gates = (source: unknown) =>
    listAllExits(source).some(
      ({ event, edge }) => event === from && getAtPath(edge, 'requires_approval') === true,
    );
  const next = renameKey(definition, ['states', state, 'on'], from, to);
  if (!gates(definition) || gates(next)) return next;
  return replaceReferences(next, listAssertionPaths(next, 'only_after', 'approval'), from, to);
}

/** Renames an entry of the object at `path`. References to a state, event, guard or check follow it. */
export function renameEntry(definition: unknown, path: JsonPath, from: string, to: string): unknown {
  const [section, state, key] = path;
  if (path.length === 1 && section === 'states') return renameState(definition, from, to);
  if (path.length === 1 && section === 'guards') return renameGuard(definition, from, to);
  if (path.length === 1 && section === 'checks') return renameCheck(definition, from, to);
  if (path.length === 3 && key === 'on') return renameEvent(definition, String(state), from, to);
  return renameKey(definition, path, from, to);
}

const MOVE_KEYS = ['target', 'fork', 'type', 'invoke', 'input', 'on_complete', 'on_fail'];

/** The edge as another kind, with the same guards, approval, unknown keys and destination. */
export function changeEdgeKind(edge: unknown, kind: EdgeKind): unknown {
  const target = getEdgeTarget(edge) ?? '';
  const move = {
    target: { target },
    fork: { fork: { branches: {}, on_complete: target } },
    invoke: { invoke: '', on_complete: target },
  }[kind];
  const kept = listEntries(edge).filter(([key]) => !MOVE_KEYS.includes(key));
  return collapseShorthand({ ...move, ...Object.fromEntries(kept) }, 'target');
}

/** `"done"` and `{"target": "done"}` mean the same. Forms work on the long one, and write the short one where it will do. */
export const expandShorthand = (value: unknown, key: string): unknown =>
  typeof value === 'string' ? { [key]: value } : value;
export const collapseShorthand = (value: unknown, key: string): unknown =>
  (listKeys(value).length === 1 ? asString(getAtPath(value, key)) : undefined) ?? value;
