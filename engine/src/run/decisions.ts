// Inputs that come from a person: a decision on an approval, an answer, and "allow once".
import { mergeContext } from '../rules/fields.ts';
import { truncate } from '../text.ts';
import { enterState } from './enter.ts';
import type { DecisionInput } from './inputs.ts';
import { leaveRun } from './lifecycle.ts';
import { followAlwaysEdge, settleRun, takeEdge } from './moves.ts';
import type { Outcome } from './outcomes.ts';
import { getPosition, getState, findOpenQuestion, listActiveFrames } from './position.ts';
import { Refused } from './refused.ts';
import { isEnforcing, type Approval, type ContextData } from './run.ts';
import { closeApproval, refreshStatus } from './status.ts';
import { chooseEdge } from './transition.ts';
import { reportMove, bindRootFrame, reportStay, type StepDraft } from './draft.ts';
import type { Edge } from '../language/workflow.ts';
import { acceptConcerns } from '../tree/concerns.ts';

/** The event recorded for a move to `on_reject`. Its name makes a final state reached that way count as a failure. */
export const REJECTED_EVENT = '$rejected';

const MAX_GRANTS = 32;

function addGrant({ root, run }: StepDraft, hash: string, actor: string, overrides: boolean): void {
  const { visit } = getPosition(root, run, actor).frame.counters;
  const others = run.grants.filter((one) => one.hash !== hash || one.visit !== visit);
  run.grants = [...others, { hash, overrides, visit }].slice(-MAX_GRANTS);
}

export function revokeGrant(draft: StepDraft, hash: string): Outcome {
  draft.run.grants = draft.run.grants.filter((one) => one.hash !== hash || !one.overrides);
  return reportStay(draft);
}

export function grantCall(draft: StepDraft, hash: string): Outcome {
  if (!isEnforcing(draft.run))
    throw new Refused('status', `The run is ${draft.run.status}, so there is nothing to allow.`, false);
  addGrant(draft, hash, draft.actor, true);
  return reportStay(draft);
}

function decideTransition(
  draft: StepDraft,
  approval: Approval & { kind: 'transition' },
  approved: boolean,
  edits?: ContextData,
): Outcome {
  const bound = listActiveFrames(bindRootFrame(draft)).find(
    ({ frame }) => frame.counters.visit === approval.visit,
  );
  if (!bound) throw new Error(`the state "${approval.state}" that asked for approval has been left`);
  const { event, index, to, concerns = [] } = approval;
  // Concerns can hold up a move by `safe_next` or `always`, whose edge the state does not list.
  const unlisted: Edge = { event, index, conditions: [], move: { kind: 'target', target: to } };
  const edge = getState(bound.workflow, bound.frame.state).events.get(event)?.[index] ?? unlisted;
  if (approved) {
    acceptConcerns(draft.run, concerns);
    const context = mergeContext(mergeContext(bound.frame.context, approval.data), edits);
    // The reviewer may have edited the context, so the guards are checked again. This throws if they fail.
    chooseEdge(draft, bound, [edge], context);
    bound.frame.context = context;
    takeEdge(draft, bound, edge, 'person');
  } else if (edge.approval?.onReject !== undefined) {
    enterState(draft, bound, edge.approval.onReject, {
      from: approval.state,
      event: REJECTED_EVENT,
      by: 'person',
    });
  } else {
    refreshStatus(draft);
    return reportStay(draft);
  }
  settleRun(draft);
  return reportMove(draft, approval.state, approval.actor);
}

export function applyDecision(draft: StepDraft, input: DecisionInput): Outcome {
  const approval = draft.run.pending;
  if (approval?.number !== input.approval)
    throw new Refused('approval', 'This approval is not pending.', false);
  const end = draft.at >= (approval.expiresAt ?? Infinity) ? 'expired' : input.decision;
  const approved = end === 'approved';
  closeApproval(draft, end, input.note);
  const summary =
    end === 'expired'
      ? 'Nobody decided in time, so the request counts as rejected.'
      : `The request was ${end}.`;
  draft.notes.push(input.note ? `${summary} The reviewer's note: ${truncate(input.note, 4000)}` : summary);

  if (approval.kind === 'transition') return decideTransition(draft, approval, approved, input.context);
  refreshStatus(draft);
  if (approved && approval.kind === 'leave') leaveRun(draft, approval.how);
  if (approved && approval.kind === 'tool') {
    acceptConcerns(draft.run, approval.concerns ?? []);
    addGrant(draft, approval.hash, approval.actor, false);
    draft.notes.push(`Call ${approval.tool} again, with exactly the same arguments.`);
  }
  return reportStay(draft);
}

export function applyAnswer(draft: StepDraft, value: unknown, questionId?: number): Outcome {
  const question = findOpenQuestion(draft.root, draft.run);
  if (!question) throw new Refused('status', 'The run has no open question.', false);
  if (questionId !== undefined && questionId !== question.id) {
    const why = `That question is closed, so your answer was not applied. Question ${question.id} is open now: ${truncate(question.text)}`;
    throw new Refused('status', why, false);
  }
  if (value == null) throw new Refused('fields', 'The answer is missing.', false);
  // The answer may move or end the frame that a pending request was made in.
  closeApproval(draft, 'voided');
  const { bound, into } = question;
  const from = bound.frame.state;
  bound.frame.context = mergeContext(bound.frame.context, { [into]: value });
  followAlwaysEdge(draft, bound);
  settleRun(draft);
  return reportMove(draft, from);
}
