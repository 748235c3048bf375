import { byCodeUnit, isRecord } from '../json.ts';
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
export const edgesOf = (state: StateDefinition): { event: string; index: number; edge: EdgeDefinition }[] =>
  Object.entries(state.on ?? {}).flatMap(([event, edges]) =>
    [edges].flat().map((edge, index) => ({ event, index, edge })),
  );

export function moveOf(edge: EdgeDefinition): Move {
  if (typeof edge === 'string') return { kind: 'target', target: edge };
  if (isRecord(edge.fork)) {
    const { branches, join, on_complete, on_fail } = (edge as ForkEdgeDefinition).fork;
    return {
      kind: 'fork',
      branches: Object.entries(branches)
        .map(([name, { initial, terminal }]) => ({ name, initial, terminal }))
        .sort((a, b) => byCodeUnit(a.name, b.name)),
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
export const targetOf = (move: Move): string => (move.kind === 'target' ? move.target : move.onComplete);

/** The workflows that a definition invokes itself. */
export function invokedBy(definition: Definition): string[] {
  const moves = Object.values(definition.states).flatMap((state) =>
    edgesOf(state).map(({ edge }) => moveOf(edge)),
  );
  return [...new Set(moves.flatMap((move) => (move.kind === 'invoke' ? [move.workflow] : [])))];
}
