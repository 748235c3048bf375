// Which moves a person must see, beyond those that the workflow gates itself.
import { endsInFailure } from '../language/failure.ts';
import type { Edge } from '../language/workflow.ts';
import { allConditionsHold } from '../rules/guards.ts';
import type { Concern } from '../tree/checkout.ts';
import { acceptConcerns, isOnlyReported, listOpenConcerns } from '../tree/concerns.ts';
import { beginStep, type StepDraft } from './draft.ts';
import { settleRun, takeEdge } from './moves.ts';
import { getPosition, type Position } from './position.ts';
import type { ContextData } from './run.ts';

/** Tries the move on a copy, since code may carry the run on from the edge's target. So may an answer to a question. */
function mayFinish(draft: StepDraft, edge: Edge, context: ContextData): boolean {
  const trial = beginStep(draft.root, draft.run, draft);
  const position = getPosition(trial.root, trial.run, trial.actor);
  position.frame.context = context;
  takeEdge(trial, position, edge, 'agent');
  settleRun(trial);
  return trial.run.status === 'completed' || trial.run.status === 'waiting';
}

/**
 * The concerns that a person must accept before this edge is taken. A broken rule stops every move but giving up.
 * Weakened tests stop only a finish. Old failures stop a move whose guards they fail.
 */
export function reviewMove(
  draft: StepDraft,
  { workflow }: Position,
  edge: Edge,
  context: ContextData,
): Concern[] {
  const { root, run } = draft;
  const open = listOpenConcerns(root, run);
  if (open.length === 0 || (endsInFailure(workflow, edge) && !edge.approval)) return [];
  const needsExcuse = !allConditionsHold(edge.conditions, { run, workflow, context });
  const relevant = open.filter(({ kind }) => needsExcuse || kind !== 'already_failing');
  const asked = relevant.filter(({ kind }) => !isOnlyReported(root, kind));
  acceptConcerns(
    run,
    relevant.filter((concern) => concern.kind === 'already_failing' && !asked.includes(concern)),
  );
  const stopsMove = asked.some(({ kind }) => kind === 'broken_rule' || kind === 'already_failing');
  // Whoever is asked anything sees it all, and is not asked again at the finish.
  return edge.approval || stopsMove || (asked.length > 0 && mayFinish(draft, edge, context)) ? asked : [];
}
