import { compareCodeUnits, isRecord } from '../json.ts';
import type {
  EdgeDefinition,
  ForkEdgeDefinition,
  InvokeEdgeDefinition,
  StateDefinition,
  TargetEdgeDefinition,
} from './schema.ts';
import type { Move } from './workflow.ts';

/** Every edge under a state's `on`, with its place among its event's edges. */
export const listEdges = (state: StateDefinition): { event: string; index: number; edge: EdgeDefinition }[] =>
  Object.entries(state.on ?? {}).flatMap(([event, edges]) =>
    [edges].flat().map((edge, index) => ({ event, index, edge })),
  );

export function parseMove(edge: EdgeDefinition): Move {
  if (typeof edge === 'string') return { kind: 'target', target: edge };
  if (isRecord(edge.fork)) {
    const { branches, join, on_complete, on_fail } = (edge as ForkEdgeDefinition).fork;
    return {
      kind: 'fork',
      branches: Object.entries(branches)
        .map(([name, { initial, terminal }]) => ({ name, initial, terminal }))
        .sort((a, b) => compareCodeUnits(a.name, b.name)),
      join: join ?? 'all',
      onComplete: on_complete,
      onFail: on_fail ?? undefined,
    };
  }
  if (typeof edge.invoke !== 'string')
    return { kind: 'target', target: (edge as TargetEdgeDefinition).target };
  const { invoke, input, on_complete, on_fail } = edge as InvokeEdgeDefinition;
  return {
    kind: 'invoke',
    workflow: invoke,
    input: input ?? {},
    onComplete: on_complete,
    onFail: on_fail ?? undefined,
  };
}

/** Where a move leads when all goes well. */
export const getMoveTarget = (move: Move): string => (move.kind === 'target' ? move.target : move.onComplete);

/** The workflows that a definition invokes itself. It may be a draft of any shape, or an extension. */
export function listInvokedWorkflows(definition: unknown): string[] {
  const listValues = (value: unknown): unknown[] => (isRecord(value) ? Object.values(value) : []);
  const edges = listValues(isRecord(definition) && definition.states)
    .flatMap((state) => listValues(isRecord(state) && state.on))
    .flatMap((transition) =>
      isRecord(transition) && Array.isArray(transition.add) ? transition.add : transition,
    );
  return [
    ...new Set(
      edges.flatMap((edge) => (isRecord(edge) && typeof edge.invoke === 'string' ? edge.invoke : [])),
    ),
  ];
}
