import type { ApprovalEnd, RunEvent } from './outcomes.ts';
import { findAskingFrame } from './position.ts';
import type { StepDraft } from './draft.ts';

export function closeApproval(draft: StepDraft, end: ApprovalEnd, note?: string): void {
  const approval = draft.run.pending;
  if (!approval) return;
  delete draft.run.pending;
  draft.events.push({ type: 'approval_closed', approval, end, ...(note ? { note } : {}) });
}

/** A reviewer approves the files that they saw, so a request about other files must not stay open. */
export function voidApproval(draft: StepDraft): void {
  const { pending } = draft.run;
  if (!pending || pending.kind === 'leave') return;
  const subject = pending.kind === 'transition' ? pending.event : pending.tool;
  draft.notes.push(
    `Files changed while ${subject} waited for approval, so the request is void. Send it again.`,
  );
  closeApproval(draft, 'voided');
  refreshStatus(draft);
}

export function finishRun(
  draft: StepDraft,
  status: Extract<RunEvent, { type: 'finished' }>['status'],
  reason?: string,
): void {
  const { run } = draft;
  closeApproval(draft, 'voided');
  run.status = status;
  run.held = status === 'failed' && run.locked;
  run.calls = [];
  run.grants = [];
  draft.events.push({ type: 'finished', status, ...(reason ? { reason } : {}) });
}

/** Works out the status of a run that is neither paused nor finished. */
export function refreshStatus(draft: StepDraft): void {
  const { root, run } = draft;
  if (run.frame.ended === 'success') finishRun(draft, 'completed');
  else if (run.frame.ended) finishRun(draft, 'failed', draft.failure);
  else run.status = run.pending || findAskingFrame(root, run) ? 'waiting' : 'active';
}
