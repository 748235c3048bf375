import { exitsOf, type Exit } from '../../canvas/exits.ts';
import { entriesOf, get, isObject, itemsOf, keysOf, type Path } from '../../canvas/json.ts';

// Each function lists every place where a name of one kind can stand, whether or not one does.

const itemPaths = (definition: unknown, ...path: Path): Path[] =>
  itemsOf(get(definition, ...path)).map((_, index) => [...path, index]);
const entryPaths = (definition: unknown, ...path: Path): Path[] =>
  keysOf(get(definition, ...path)).map((key) => [...path, key]);
const within = (paths: Path[], ...keys: Path): Path[] => paths.map((path) => [...path, ...keys]);

export const allExits = (definition: unknown): Exit[] =>
  entriesOf(get(definition, 'states')).flatMap(([state]) => exitsOf(definition, state));

export const assertionPaths = (definition: unknown, ...keys: Path): Path[] =>
  within(itemPaths(definition, 'assertions'), ...keys);

/** Places that can lose their state and still make sense. */
export function optionalStatePaths(definition: unknown): Path[] {
  const states = entryPaths(definition, 'states');
  const edges = allExits(definition).map((exit) => exit.path);
  return [
    ...within(states, 'safe_next'),
    ...within(states, 'on_max_visits'),
    ...within(edges, 'on_reject'),
    ...within(edges, 'on_fail'),
    ...within(edges, 'fork', 'on_fail'),
    ...itemPaths(definition, 'meta', 'failure_states'),
  ];
}

export function statePaths(definition: unknown): Path[] {
  const edges = allExits(definition).map((exit) => exit.path);
  const branches = edges.flatMap((edge) => entryPaths(definition, ...edge, 'fork', 'branches'));
  return [
    ['initial'],
    ...optionalStatePaths(definition),
    ...edges,
    ...within(edges, 'target'),
    ...within(edges, 'on_complete'),
    ...within(edges, 'fork', 'on_complete'),
    ...within(branches, 'initial'),
    ...within(branches, 'terminal'),
    ...within(entryPaths(definition, 'interrupts'), 'target'),
    ...assertionPaths(definition, 'state'),
    ...assertionPaths(definition, 'only_after', 'state'),
  ];
}

export function guardPaths(definition: unknown): Path[] {
  const withParts = (path: Path): Path[] => {
    if (!isObject(get(definition, ...path))) return [path];
    const parts = [...itemPaths(definition, ...path, 'all'), ...itemPaths(definition, ...path, 'any')];
    return [path, ...[...parts, [...path, 'not']].flatMap(withParts)];
  };
  const onEdges = allExits(definition).flatMap(({ path }) => [
    [...path, 'guard'],
    ...itemPaths(definition, ...path, 'guards'),
  ]);
  return [...entryPaths(definition, 'guards'), ...onEdges].flatMap(withParts);
}
