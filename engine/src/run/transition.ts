import { isRecord, isTooDeep, getOwn } from '../json.ts';
import { getMoveTarget } from '../language/edges.ts';
import { endsInFailure } from '../language/failure.ts';
import { DELIVER_EVENT, WITHDRAW_EVENT, type Edge, type State } from '../language/workflow.ts';
import { findFieldProblems, isContextTooLarge, mergeContext, omitFields } from '../rules/fields.ts';
import { allConditionsHold, describeUnmetConditions, type GuardFacts } from '../rules/guards.ts';
import { truncate, formatList } from '../text.ts';
import { requireEnterable } from './enter.ts';
import type { TransitionInput } from './inputs.ts';
import { chooseAlwaysEdge, followAlwaysEdge, settleRun, takeEdge } from './moves.ts';
import type { Outcome } from './outcomes.ts';
import { getPosition, type Position, type BoundFrame } from './position.ts';
import { Refused } from './refused.ts';
import type { ContextData } from './run.ts';
import { collectCommandResult, requireCommandRun } from './state-command.ts';
import { closeApproval, refreshStatus } from './status.ts';
import { reportMove, reportStay, type StepDraft } from './draft.ts';
import { requestApproval, requireRunning, getReadOnlyRefusal } from './waiting.ts';
import { describeConcerns } from '../tree/concerns.ts';
import { reviewMove } from './review.ts';

export const BRANCH_DONE = 'BRANCH_DONE:';
const RATIONALE = 'rationale';

const leadsToState = ({ move }: Edge, state: string): boolean =>
  move.kind === 'target' && move.target === state;

/** Adds the edges that come before these in their event. Otherwise naming a target would skip an earlier approval. */
const includeEarlierEdges = ({ events }: State, edges: Edge[]): Edge[] => [
  ...new Set(edges.flatMap(({ event, index }) => events.get(event)?.slice(0, index + 1) ?? [])),
];

/** The edges of an event by its exact name, then ignoring case. */
function findEdgesByEvent({ events }: State, event: string): Edge[] | undefined {
  const exact = events.get(event);
  if (exact) return exact;
  const alike = [...events].filter(([name]) => name.toLowerCase() === event.toLowerCase());
  return alike.length === 1 ? alike[0]?.[1] : undefined;
}

/** The edges of the one event that leads to the state of this name. */
function findEdgesByTarget(state: State, name: string): Edge[] | undefined {
  const edges = [...state.events.values()]
    .flat()
    .filter(({ move }) => move.kind === 'target' && move.target.toLowerCase() === name.toLowerCase());
  return new Set(edges.map(({ event }) => event)).size === 1 ? includeEarlierEdges(state, edges) : undefined;
}

function findSafeNextEdges(state: State, event: string): Edge[] {
  const target = state.definition.safe_next;
  if (!target) throw new Refused('event', `"${state.name}" has no event ${truncate(event, 80)}.`);
  const declared = [...state.events.values()].flat().filter((edge) => leadsToState(edge, target));
  if (declared.length === 0)
    return [{ event: truncate(event, 80), index: 0, conditions: [], move: { kind: 'target', target } }];
  // An unknown event takes the strictest edge to the target, so that it cannot skip an approval or a guard.
  const gated = declared.filter((edge) => edge.approval);
  const guarded = declared.filter((edge) => edge.conditions.length > 0 || edge.index > 0);
  return includeEarlierEdges(state, gated.length > 0 ? gated : guarded.length > 0 ? guarded : declared);
}

function requireOutput({ name, definition }: State, data: ContextData | undefined, complete: boolean): void {
  if (!definition.output) return;
  const problems = findFieldProblems(definition.output, data ?? {}, () => complete, RATIONALE);
  if (problems.length > 0)
    throw new Refused(
      'fields',
      `The data must hold the output fields of "${name}": ${formatList(problems)}.`,
    );
}

/** A rationale is never a reason to refuse. The log keeps it; the context takes it only where there is room. */
function dropUnstorableRationale(
  { state, frame }: Position,
  data: ContextData | undefined,
): ContextData | undefined {
  if (!isRecord(data) || !Object.hasOwn(data, RATIONALE) || getOwn(state.definition.output, RATIONALE))
    return data;
  const fits =
    !state.definition.output && !isTooDeep(data) && !isContextTooLarge({ ...frame.context, ...data });
  return fits ? data : omitFields(data, (name) => name === RATIONALE);
}

/** The first edge whose guards pass. Throws a refusal if there is none, or if its target cannot be entered. */
export function chooseEdge(draft: StepDraft, bound: BoundFrame, edges: Edge[], context: ContextData): Edge {
  const facts = { run: draft.run, workflow: bound.workflow, context };
  const findEdge = (given: GuardFacts): Edge | undefined =>
    edges.find(({ conditions }) => allConditionsHold(conditions, given));
  const edge = findEdge(facts) ?? (draft.run.checkouts && findEdge({ excuseOldFailures: true, ...facts }));
  if (!edge) {
    const unmet = edges
      .slice(0, 5)
      .map(
        ({ event, move, conditions }) =>
          `${event} (to ${getMoveTarget(move)}) ${describeUnmetConditions(conditions, facts)}.`,
      );
    throw new Refused('guard', unmet.join(' '));
  }
  if (edge.move.kind === 'target') requireEnterable(bound, edge.move.target);
  return edge;
}

function confirmBranch(draft: StepDraft, { forkedBy }: Position, name: string): Outcome {
  const branch = forkedBy?.frame.fork?.branches.find((one) => one.name === name);
  if (branch ? branch.frame.ended === 'success' : draft.run.joined.includes(name)) return reportStay(draft);
  throw new Refused(
    'branch',
    `The branch "${truncate(name, 80)}" is not done. A branch is done on reaching its terminal state.`,
  );
}

function withdrawApproval(draft: StepDraft): Outcome {
  if (!draft.run.pending)
    throw new Refused('event', 'No approval is pending, so there is nothing to withdraw.');
  closeApproval(draft, 'withdrawn');
  refreshStatus(draft);
  draft.notes.push('The request for approval is withdrawn.');
  return reportStay(draft);
}

export function applyTransition(draft: StepDraft, { event, from, data: sent }: TransitionInput): Outcome {
  const position = getPosition(draft.root, draft.run, draft.actor);
  const { workflow, state, frame } = position;
  if (event.startsWith(BRANCH_DONE) && !state.events.has(event))
    return confirmBranch(draft, position, event.slice(BRANCH_DONE.length));
  requireRunning(draft.run);
  if (event === WITHDRAW_EVENT) return withdrawApproval(draft);
  const readOnlyRefusal = getReadOnlyRefusal(draft.run, position);
  if (readOnlyRefusal) throw readOnlyRefusal;
  if (from !== undefined && from !== state.name) {
    throw new Refused(
      'from',
      `The run is in "${state.name}", not in "${truncate(from, 80)}", so nothing was done.`,
    );
  }

  const { run_command } = state.definition;
  const data = run_command
    ? collectCommandResult(run_command, position, sent)
    : dropUnstorableRationale(position, sent);
  const context = mergeContext(frame.context, data);
  const declared = findEdgesByEvent(state, event);
  const isDelivery = !declared && state.always.length > 0 && event.toUpperCase() === DELIVER_EVENT;
  let edge: Edge;
  if (isDelivery) {
    requireOutput(state, data, true);
    requireCommandRun(position);
    edge = { ...chooseAlwaysEdge(draft, position, context), event: DELIVER_EVENT };
  } else {
    const edges = declared ?? findEdgesByTarget(state, event) ?? findSafeNextEdges(state, event);
    if (state.definition.output)
      requireOutput(state, data, !edges.some((one) => endsInFailure(workflow, one)));
    edge = chooseEdge(draft, position, edges, context);
    if (state.definition.output) requireOutput(state, data, !endsInFailure(workflow, edge));
    if (run_command && !endsInFailure(workflow, edge)) requireCommandRun(position);
  }

  const concerns = reviewMove(draft, position, edge, context);
  if (edge.approval || concerns.length > 0) {
    const to = getMoveTarget(edge.move);
    const question = edge.approval?.message ?? `Move from "${state.name}" to "${to}"?`;
    return requestApproval(draft, position, {
      kind: 'transition',
      message: `${question} ${describeConcerns(concerns)}`.trimEnd(),
      event: edge.event,
      index: edge.index,
      to,
      data: mergeContext({}, data),
      visit: frame.counters.visit,
      ...(concerns.length > 0 && { concerns }),
    });
  }
  frame.context = context;
  if (isDelivery) followAlwaysEdge(draft, position);
  else takeEdge(draft, position, edge, 'agent');
  settleRun(draft);
  return reportMove(draft, state.name);
}
