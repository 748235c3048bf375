import { kindOf, targetOf, type EdgeKind } from '../../canvas/exits.ts';
import {
  entriesOf,
  freeName,
  get,
  itemsOf,
  keysOf,
  renameKey,
  set,
  textOf,
  type Path,
} from '../../canvas/json.ts';
import type { Point } from '../../canvas/layout/geometry.ts';
import { allExits, assertionPaths, guardPaths, optionalStatePaths, statePaths } from './references.ts';

// Each edit returns a new definition in which only what it names has changed.

/** Goes backwards, so that removing an item from a list leaves the other paths true. */
const replace = (definition: unknown, paths: Path[], from: string, to: string | undefined): unknown =>
  paths.reduceRight((next, path) => (get(next, ...path) === from ? set(next, path, to) : next), definition);

export const stateNames = (definition: unknown): string[] => keysOf(get(definition, 'states'));

export function addState(definition: unknown, name: string, state: unknown): unknown {
  const next = stateNames(definition).length === 0 ? set(definition, ['initial'], name) : definition;
  return set(next, ['states', name], state);
}

export const moveState = (definition: unknown, name: string, { x, y }: Point): unknown =>
  set(set(definition, ['states', name, '_position', 'x'], x), ['states', name, '_position', 'y'], y);

export const forgetPositions = (definition: unknown): unknown =>
  stateNames(definition).reduce(
    (next, name) => set(next, ['states', name, '_position'], undefined),
    definition,
  );

export const newEventName = (definition: unknown, state: string): string =>
  freeName('NEXT', keysOf(get(definition, 'states', state, 'on')));

export const connect = (definition: unknown, from: string, event: string, to: string): unknown =>
  set(definition, ['states', from, 'on', event], to);

/** Removes an item or entry, and the list that it leaves empty. */
function remove(definition: unknown, path: Path): unknown {
  const parent = path.slice(0, -1);
  const lastItem = itemsOf(get(definition, ...parent)).length === 1;
  return set(definition, lastItem ? parent : path, undefined);
}

/**
 * Takes with it the plain edges and interrupts that lead there. The start, a fork, an invocation or an assertion that
 * needs the state is left for the validator to point out, because dropping it would drop a rule unnoticed.
 */
export function deleteState(definition: unknown, name: string): unknown {
  let next = set(definition, ['states', name], undefined);
  next = allExits(next)
    .filter(({ edge }) => kindOf(edge) === 'target' && targetOf(edge) === name)
    .reduceRight((rest, { path }) => remove(rest, path), next);
  next = replace(next, optionalStatePaths(next), name, undefined);
  for (const [key, interrupt] of entriesOf(get(next, 'interrupts'))) {
    if (get(interrupt, 'target') === name) next = set(next, ['interrupts', key], undefined);
  }
  return next;
}

export const renameState = (definition: unknown, from: string, to: string): unknown =>
  renameKey(replace(definition, statePaths(definition), from, to), ['states'], from, to);

function renameGuard(definition: unknown, from: string, to: string): unknown {
  return renameKey(replace(definition, guardPaths(definition), from, to), ['guards'], from, to);
}

function renameCheck(definition: unknown, from: string, to: string): unknown {
  const fields = guardPaths(definition).map((path) => [...path, 'field']);
  const guarded = replace(definition, fields, `observed.${from}`, `observed.${to}`);
  const asserted = replace(guarded, assertionPaths(definition, 'only_after', 'check'), from, to);
  return renameKey(asserted, ['checks'], from, to);
}

/** Assertions follow, unless another state still gates an event of the old name. */
function renameEvent(definition: unknown, state: string, from: string, to: string): unknown {
  const gates = (source: unknown) =>
    allExits(source).some(({ event, edge }) => event === from && get(edge, 'requires_approval') === true);
  const next = renameKey(definition, ['states', state, 'on'], from, to);
  if (!gates(definition) || gates(next)) return next;
  return replace(next, assertionPaths(next, 'only_after', 'approval'), from, to);
}

/** Renames an entry of the object at `path`. References to a state, event, guard or check follow it. */
export function rename(definition: unknown, path: Path, from: string, to: string): unknown {
  const [section, state, key] = path;
  if (path.length === 1 && section === 'states') return renameState(definition, from, to);
  if (path.length === 1 && section === 'guards') return renameGuard(definition, from, to);
  if (path.length === 1 && section === 'checks') return renameCheck(definition, from, to);
  if (path.length === 3 && key === 'on') return renameEvent(definition, String(state), from, to);
  return renameKey(definition, path, from, to);
}

const MOVE_KEYS = ['target', 'fork', 'type', 'invoke', 'input', 'on_complete', 'on_fail'];

/** The edge as another kind, with the same guards, approval, unknown keys and destination. */
export function withKind(edge: unknown, kind: EdgeKind): unknown {
  const target = targetOf(edge) ?? '';
  const move = {
    target: { target },
    fork: { fork: { branches: {}, on_complete: target } },
    invoke: { invoke: '', on_complete: target },
  }[kind];
  const kept = entriesOf(edge).filter(([key]) => !MOVE_KEYS.includes(key));
  return shortForm({ ...move, ...Object.fromEntries(kept) }, 'target');
}

/** `"done"` and `{"target": "done"}` mean the same. Forms work on the long one, and write the short one where it will do. */
export const longForm = (value: unknown, key: string): unknown =>
  typeof value === 'string' ? { [key]: value } : value;
export const shortForm = (value: unknown, key: string): unknown =>
  (keysOf(value).length === 1 ? textOf(get(value, key)) : undefined) ?? value;
