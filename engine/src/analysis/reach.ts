import type { Edge, State, Workflow } from '../language/workflow.ts';

function listEdgeTargets({ move, approval }: Edge): (string | undefined)[] {
  if (move.kind === 'target') return [move.target, approval?.onReject];
  const starts = move.kind === 'fork' ? move.branches.map(({ initial }) => initial) : [];
  return [...starts, move.onComplete, move.onFail, approval?.onReject];
}

export const listOutgoingEdges = ({ final, events, always }: State): Edge[] =>
  final ? [] : [...events.values(), always].flat();

/** The states of one workflow that a run could come to, whatever the guards say. */
function listOwnReachableStates(workflow: Workflow, initial: string, terminal?: string): State[] {
  const names = new Set<string | null | undefined>([
    initial,
    ...workflow.interrupts.map(({ target }) => target),
  ]);
  const states: State[] = [];
  for (const name of names) {
    const state = name == null ? undefined : workflow.states.get(name);
    if (!state) continue;
    states.push(state);
    names.add(state.definition.on_max_visits);
    if (state.final || name === terminal) continue;
    for (const target of listOutgoingEdges(state).flatMap(listEdgeTargets)) names.add(target);
    names.add(state.definition.safe_next);
  }
  return states;
}

/** Those states, and then all that can be reached in the workflows that they invoke. */
export function listReachableStates(root: Workflow, initial: string, terminal?: string): [Workflow, State][] {
  const workflows = new Set([root]);
  const found: [Workflow, State][] = [];
  for (const workflow of workflows) {
    const states =
      workflow === root
        ? listOwnReachableStates(root, initial, terminal)
        : listOwnReachableStates(workflow, workflow.definition.initial);
    for (const state of states) {
      found.push([workflow, state]);
      for (const { move } of listOutgoingEdges(state)) {
        const child = move.kind === 'invoke' ? workflow.children.get(move.workflow) : undefined;
        if (child) workflows.add(child);
      }
    }
  }
  return found;
}
