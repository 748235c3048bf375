import { listEntries, getAtPath, isObject, asArray, asString, type JsonPath } from './json.ts';

/** One edge as it is written: an event's only edge, one of its alternatives, or an entry of `always`. */
export interface Exit {
  state: string;
  /** Absent on an `always` edge. */
  event?: string;
  path: JsonPath;
  edge: unknown;
  /** An earlier alternative is tried first. */
  later: boolean;
}

export function listExits(definition: unknown, state: string): Exit[] {
  const root = ['states', state];
  const listed = (path: JsonPath, edges: unknown[], event?: string): Exit[] =>
    edges.map((edge, index) => ({ state, event, path: [...path, index], edge, later: index > 0 }));
  return [
    ...listEntries(getAtPath(definition, ...root, 'on')).flatMap(([event, edge]) => {
      const path = [...root, 'on', event];
      return Array.isArray(edge) ? listed(path, edge, event) : [{ state, event, path, edge, later: false }];
    }),
    ...listed([...root, 'always'], asArray(getAtPath(definition, ...root, 'always'))),
  ];
}

export type EdgeKind = 'target' | 'fork' | 'invoke';

export function classifyEdge(edge: unknown): EdgeKind {
  if (isObject(getAtPath(edge, 'fork'))) return 'fork';
  return asString(getAtPath(edge, 'invoke')) === undefined ? 'target' : 'invoke';
}

/** Where the edge leads when all goes well. */
export const getEdgeTarget = (edge: unknown): string | undefined =>
  asString(edge) ??
  asString(
    getAtPath(edge, 'target') ?? getAtPath(edge, 'on_complete') ?? getAtPath(edge, 'fork', 'on_complete'),
  );

const OPERATOR_SYMBOLS = new Map([
  ['eq', '='],
  ['neq', '≠'],
  ['gt', '>'],
  ['gte', '≥'],
  ['lt', '<'],
  ['lte', '≤'],
  ['not_exists', 'is missing'],
]);

/** A guard in a few words: its name, or its condition. */
export function describeGuard(guard: unknown): string {
  if (!isObject(guard)) return asString(guard) ?? '?';
  const inner = (part: unknown) =>
    getAtPath(part, 'all') || getAtPath(part, 'any') ? `(${describeGuard(part)})` : describeGuard(part);
  if (guard.all) return asArray(guard.all).map(inner).join(' and ');
  if (guard.any) return asArray(guard.any).map(inner).join(' or ');
  if (guard.not) return `not ${inner(guard.not)}`;
  const operator = asString(guard.op) ?? '?';
  return [asString(guard.field), OPERATOR_SYMBOLS.get(operator) ?? operator, JSON.stringify(guard.value)]
    .join(' ')
    .trim();
}

export const listGuards = (edge: unknown): unknown[] =>
  [getAtPath(edge, 'guard'), ...asArray(getAtPath(edge, 'guards'))].filter((guard) => guard != null);
