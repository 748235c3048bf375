import { listExits, type Exit } from '../../canvas/exits.ts';
import { listEntries, getAtPath, isObject, asArray, listKeys, type JsonPath } from '../../canvas/json.ts';

// Each function lists every place where a name of one kind can stand, whether or not one does.

const listItemPaths = (definition: unknown, ...path: JsonPath): JsonPath[] =>
  asArray(getAtPath(definition, ...path)).map((_, index) => [...path, index]);
const listEntryPaths = (definition: unknown, ...path: JsonPath): JsonPath[] =>
  listKeys(getAtPath(definition, ...path)).map((key) => [...path, key]);
const appendKeys = (paths: JsonPath[], ...keys: JsonPath): JsonPath[] =>
  paths.map((path) => [...path, ...keys]);

export const listAllExits = (definition: unknown): Exit[] =>
  listEntries(getAtPath(definition, 'states')).flatMap(([state]) => listExits(definition, state));

export const listAssertionPaths = (definition: unknown, ...keys: JsonPath): JsonPath[] =>
  appendKeys(listItemPaths(definition, 'assertions'), ...keys);

/** Places that can lose their state and still make sense. */
export function listOptionalStatePaths(definition: unknown): JsonPath[] {
  const states = listEntryPaths(definition, 'states');
  const edges = listAllExits(definition).map((exit) => exit.path);
  return [
    ...appendKeys(states, 'safe_next'),
    ...appendKeys(states, 'on_max_visits'),
    ...appendKeys(edges, 'on_reject'),
    ...appendKeys(edges, 'on_fail'),
    ...appendKeys(edges, 'fork', 'on_fail'),
    ...listItemPaths(definition, 'meta', 'failure_states'),
  ];
}

export function listStatePaths(definition: unknown): JsonPath[] {
  const edges = listAllExits(definition).map((exit) => exit.path);
  const branches = edges.flatMap((edge) => listEntryPaths(definition, ...edge, 'fork', 'branches'));
  return [
    ['initial'],
    ...listOptionalStatePaths(definition),
    ...edges,
    ...appendKeys(edges, 'target'),
    ...appendKeys(edges, 'on_complete'),
    ...appendKeys(edges, 'fork', 'on_complete'),
    ...appendKeys(branches, 'initial'),
    ...appendKeys(branches, 'terminal'),
    ...appendKeys(listEntryPaths(definition, 'interrupts'), 'target'),
    ...listAssertionPaths(definition, 'state'),
    ...listAssertionPaths(definition, 'only_after', 'state'),
  ];
}

export function listGuardPaths(definition: unknown): JsonPath[] {
  const withParts = (path: JsonPath): JsonPath[] => {
    if (!isObject(getAtPath(definition, ...path))) return [path];
    const parts = [
      ...listItemPaths(definition, ...path, 'all'),
      ...listItemPaths(definition, ...path, 'any'),
    ];
    return [path, ...[...parts, [...path, 'not']].flatMap(withParts)];
  };
  const onEdges = listAllExits(definition).flatMap(({ path }) => [
    [...path, 'guard'],
    ...listItemPaths(definition, ...path, 'guards'),
  ]);
  return [...listEntryPaths(definition, 'guards'), ...onEdges].flatMap(withParts);
}
