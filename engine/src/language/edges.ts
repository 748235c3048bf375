import { compareCodeUnits, isRecord } from '../json.ts';
import type {
  Definition,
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

/** The workflows that a definition invokes itself. */
export function listInvokedWorkflows(definition: Definition): string[] {
  const moves = Object.values(definition.states).flatMap((state) =>
    listEdges(state).map(({ edge }) => parseMove(edge)),
  );
  return [...new Set(moves.flatMap((move) => (move.kind === 'invoke' ? [move.workflow] : [])))];
}
