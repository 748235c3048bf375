import { listEdges, parseMove } from '../language/edges.ts';
import type { Definition, EdgeDefinition, StateDefinition } from '../language/schema.ts';
import type { Move } from '../language/workflow.ts';
import type { PathSegments } from './findings.ts';

/** An edge as it is written, with its place. */
export interface PlacedEdge {
  event: string;
  edge: EdgeDefinition;
  move: Move;
  at: PathSegments;
}

/** A place where one state names another. */
export interface StateLink {
  kind: 'target' | 'always' | 'safe_next' | 'on_reject' | 'on_max_visits' | 'exit' | 'branch' | 'terminal';
  to: string;
  at: PathSegments;
  /** A person decides whether the run goes this way. */
  gated?: boolean;
}

export interface StateNode {
  name: string;
  state: StateDefinition;
  final: boolean;
  edges: PlacedEdge[];
  links: StateLink[];
}

export type StateGraph = Map<string, StateNode>;

function listEdgeLinks({ edge, move, at }: PlacedEdge): StateLink[] {
  if (typeof edge === 'string') return [{ kind: 'target', to: edge, at }];
  const gated = edge.requires_approval === true;
  const links: StateLink[] = [];
  const link = (kind: StateLink['kind'], to: string | null | undefined, ...keys: string[]): void => {
    if (to != null) links.push({ kind, to, at: [...at, ...keys], gated });
  };
  link('on_reject', edge.on_reject, 'on_reject');
  if (move.kind === 'target') link('target', move.target, 'target');
  else {
    const inside = move.kind === 'fork' ? ['fork'] : [];
    link('exit', move.onComplete, ...inside, 'on_complete');
    link('exit', move.onFail, ...inside, 'on_fail');
  }
  for (const { name, initial, terminal } of move.kind === 'fork' ? move.branches : []) {
    link('branch', initial, 'fork', 'branches', name, 'initial');
    link('terminal', terminal, 'fork', 'branches', name, 'terminal');
  }
  return links;
}

function buildNode(name: string, state: StateDefinition): StateNode {
  const here = ['states', name];
  const edges = listEdges(state).map(({ event, index, edge }) => {
    const at = [...here, 'on', event, ...(Array.isArray(state.on?.[event]) ? [index] : [])];
    return { event, edge, move: parseMove(edge), at };
  });
  const links = edges.flatMap(listEdgeLinks);
  for (const [index, { target }] of (state.always ?? []).entries())
    links.push({ kind: 'always', to: target, at: [...here, 'always', index, 'target'] });
  for (const kind of ['safe_next', 'on_max_visits'] as const) {
    const to = state[kind];
    const gated = kind === 'safe_next' && links.some((link) => link.to === to && link.gated);
    if (to != null) links.push({ kind, to, at: [...here, kind], gated });
  }
  return { name, state, final: state.type === 'final', edges, links };
}

export const buildGraph = ({ states }: Definition): StateGraph =>
  new Map(Object.entries(states).map(([name, state]) => [name, buildNode(name, state)]));

/** The states that a run can be in next. Nothing leaves a final state, but its `on_max_visits` leads past it. */
export const listNextStates = ({ final, links }: StateNode): string[] =>
  links.filter(({ kind }) => (final ? kind === 'on_max_visits' : kind !== 'terminal')).map(({ to }) => to);

/** All that can be reached from the starts, themselves included. */
export function collectReachable<T>(starts: Iterable<T>, next: (from: T) => Iterable<T>): Set<T> {
  const reached = new Set(starts);
  for (const from of reached) for (const to of next(from)) reached.add(to);
  return reached;
}

export function findReachableStates(graph: StateGraph, starts: Iterable<string>): Set<string> {
  return collectReachable(starts, (name) => {
    const node = graph.get(name);
    return node ? listNextStates(node) : [];
  });
}

/** The graph backwards: for a state, those that lead straight to it. */
export function reverseGraph(
  graph: StateGraph,
  next: (node: StateNode) => string[],
): (name: string) => Iterable<string> {
  const before = new Map<string, Set<string>>();
  for (const node of graph.values())
    for (const to of next(node)) before.set(to, (before.get(to) ?? new Set<string>()).add(node.name));
  return (name) => before.get(name) ?? [];
}

export const listInterruptHandlers = ({ interrupts }: Definition): string[] =>
  Object.values(interrupts ?? {}).map(({ target }) => target);
