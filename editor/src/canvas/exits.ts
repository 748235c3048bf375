import { entriesOf, get, isObject, itemsOf, textOf, type Path } from './json.ts';

/** One edge as it is written: an event's only edge, one of its alternatives, or an entry of `always`. */
export interface Exit {
  state: string;
  /** Absent on an `always` edge. */
  event?: string;
  path: Path;
  edge: unknown;
  /** An earlier alternative is tried first. */
  later: boolean;
}

export function exitsOf(definition: unknown, state: string): Exit[] {
  const root = ['states', state];
  const listed = (path: Path, edges: unknown[], event?: string): Exit[] =>
    edges.map((edge, index) => ({ state, event, path: [...path, index], edge, later: index > 0 }));
  return [
    ...entriesOf(get(definition, ...root, 'on')).flatMap(([event, edge]) => {
      const path = [...root, 'on', event];
      return Array.isArray(edge) ? listed(path, edge, event) : [{ state, event, path, edge, later: false }];
    }),
    ...listed([...root, 'always'], itemsOf(get(definition, ...root, 'always'))),
  ];
}

export type EdgeKind = 'target' | 'fork' | 'invoke';

export function kindOf(edge: unknown): EdgeKind {
  if (isObject(get(edge, 'fork'))) return 'fork';
  return textOf(get(edge, 'invoke')) === undefined ? 'target' : 'invoke';
}

/** Where the edge leads when all goes well. */
export const targetOf = (edge: unknown): string | undefined =>
  textOf(edge) ?? textOf(get(edge, 'target') ?? get(edge, 'on_complete') ?? get(edge, 'fork', 'on_complete'));

const SIGNS = new Map([
  ['eq', '='],
  ['neq', '≠'],
  ['gt', '>'],
  ['gte', '≥'],
  ['lt', '<'],
  ['lte', '≤'],
  ['not_exists', 'is missing'],
]);

/** A guard in a few words: its name, or its condition. */
export function guardText(guard: unknown): string {
  if (!isObject(guard)) return textOf(guard) ?? '?';
  const inner = (part: unknown) =>
    get(part, 'all') || get(part, 'any') ? `(${guardText(part)})` : guardText(part);
  if (guard.all) return itemsOf(guard.all).map(inner).join(' and ');
  if (guard.any) return itemsOf(guard.any).map(inner).join(' or ');
  if (guard.not) return `not ${inner(guard.not)}`;
  const operator = textOf(guard.op) ?? '?';
  return [textOf(guard.field), SIGNS.get(operator) ?? operator, JSON.stringify(guard.value)].join(' ').trim();
}

export const guardsOf = (edge: unknown): unknown[] =>
  [get(edge, 'guard'), ...itemsOf(get(edge, 'guards'))].filter((guard) => guard != null);
