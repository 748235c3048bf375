// What a person can say to a run.
import { merge } from '../rules/fields.ts';
import { clip } from '../words.ts';
import { enter } from './enter.ts';
import type { DecisionInput } from './inputs.ts';
import { leave } from './lifecycle.ts';
import { followAlways, settle, take } from './moves.ts';
import type { Outcome } from './outcomes.ts';
import { edgeAt, openQuestion, workingSpots } from './position.ts';
import { Refused } from './refused.ts';
import { governs, type Approval, type Context } from './run.ts';
import { closeApproval, refreshStatus } from './status.ts';
import { chooseEdge } from './transition.ts';
import { moved, rootSpot, stayed, type Turn } from './turn.ts';

/** Stands as the event of a move to `on_reject`, so that a final state reached that way means failure. */
export const REJECTED = '$rejected';

const MOST_GRANTS = 32;

function addGrant({ run }: Turn, hash: string, overrides: boolean): void {
  run.grants = [...run.grants.filter((one) => one.hash !== hash), { hash, overrides }].slice(-MOST_GRANTS);
}

export function grant(turn: Turn, hash: string): Outcome {
  if (!governs(turn.run))
    throw new Refused('status', `The run is ${turn.run.status}, so there is nothing to allow.`, false);
  addGrant(turn, hash, true);
  return stayed(turn);
}

function decideTransition(
  turn: Turn,
  approval: Approval & { kind: 'transition' },
  approved: boolean,
  edits?: Context,
): Outcome {
  const spot = workingSpots(rootSpot(turn)).find(({ frame }) => frame.counters.visit === approval.visit);
  if (!spot) throw new Error(`the state "${approval.state}" that asked for approval has been left`);
  const edge = edgeAt(spot, approval);
  if (approved) {
    const context = merge(merge(spot.frame.context, approval.data), edits);
    chooseEdge(turn, spot, [edge], context);
    spot.frame.context = context;
    take(turn, spot, edge, 'person');
  } else if (edge.approval?.onReject !== undefined) {
    enter(turn, spot, edge.approval.onReject, { from: approval.state, event: REJECTED, by: 'person' });
  } else {
    refreshStatus(turn);
    return stayed(turn);
  }
  settle(turn);
  return moved(turn, approval.state, approval.actor);
}

export function decide(turn: Turn, input: DecisionInput): Outcome {
  const approval = turn.run.pending;
  if (approval?.number !== input.approval)
    throw new Refused('approval', 'This approval is not pending.', false);
  const end = turn.at >= (approval.expiresAt ?? Infinity) ? 'expired' : input.decision;
  const approved = end === 'approved';
  closeApproval(turn, end, input.note);
  const told =
    end === 'expired'
      ? 'Nobody decided in time, so the request counts as rejected.'
      : `The request was ${end}.`;
  turn.notes.push(input.note ? `${told} The reviewer's note: ${clip(input.note, 4000)}` : told);

  if (approval.kind === 'transition') return decideTransition(turn, approval, approved, input.context);
  refreshStatus(turn);
  if (approved && approval.kind === 'leave') leave(turn, approval.how);
  if (approved && approval.kind === 'tool') {
    addGrant(turn, approval.hash, false);
    turn.notes.push(`Call ${approval.tool} again, with exactly the same arguments.`);
  }
  return stayed(turn);
}

export function answer(turn: Turn, value: unknown): Outcome {
  const question = openQuestion(turn.root, turn.run);
  if (!question) throw new Refused('status', 'The run has no open question.', false);
  if (value == null) throw new Refused('fields', 'The answer is missing.', false);
  // The answer may move or end the frame that a pending request was made in.
  closeApproval(turn, 'voided');
  const { spot, into } = question;
  const from = spot.frame.state;
  spot.frame.context = merge(spot.frame.context, { [into]: value });
  followAlways(turn, spot);
  settle(turn);
  return moved(turn, from);
}
