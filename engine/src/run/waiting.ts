import { WITHDRAW_EVENT } from '../language/workflow.ts';
import type { Outcome } from './outcomes.ts';
import type { Position } from './position.ts';
import { Refused } from './refused.ts';
import type { Approval, Run } from './run.ts';
import type { StepDraft } from './draft.ts';

type ApprovalRequest<T = Approval> = T extends unknown
  ? Omit<T, 'number' | 'state' | 'actor' | 'requestedAt' | 'expiresAt'>
  : never;

export function reportPending(approval: Approval): Outcome {
  const after = approval.kind === 'tool' ? ' Once it is approved, make exactly the same call again.' : '';
  const reason = `A person must approve this: ${approval.message} Until then you can only read; ${WITHDRAW_EVENT} takes the request back.${after}`;
  return { verdict: 'pending', approval, reason };
}

export function requestApproval(
  draft: StepDraft,
  { workflow, state }: Position,
  request: ApprovalRequest,
): Outcome {
  const { run, at, actor, root } = draft;
  const approval: Approval = {
    ...request,
    number: ++run.approvals,
    state: state.name,
    actor,
    requestedAt: at,
  };
  const timeout = workflow.meta.approval_timeout ?? root.meta.approval_timeout;
  if (timeout) approval.expiresAt = at + Math.ceil(timeout * 1000);
  run.pending = approval;
  run.status = 'waiting';
  draft.events.push({ type: 'approval_requested', approval });
  return reportPending(approval);
}

/** Why the actor may only read for now, if that is so. */
export function getReadOnlyRefusal(run: Run, { frame, branch }: Position): Refused | undefined {
  if (run.held) {
    const why =
      "This locked run failed, so you can only read until the person's next prompt. Tell them what went wrong.";
    return new Refused('status', why, false);
  }
  if (run.pending) {
    const why = `The run waits for a person's approval (${run.pending.message}), and you can only read. Wait for it, or send ${WITHDRAW_EVENT}.`;
    return new Refused('waiting', why, false);
  }
  if (run.status === 'waiting')
    return new Refused(
      'waiting',
      'The run waits for a person to answer a question, and you can only read.',
      false,
    );
  if (frame.ended && branch !== undefined) {
    return new Refused(
      'branch',
      `Your branch "${branch}" has ended, so you can only read. Report back to the main agent.`,
      false,
    );
  }
  return undefined;
}

export function requireRunning({ status }: Run): void {
  if (status === 'active' || status === 'waiting') return;
  const next =
    status === 'paused' ? 'Load its workflow with resume to go on.' : 'Load a workflow to start another.';
  throw new Refused('status', `The run is ${status}. ${next}`, false);
}
