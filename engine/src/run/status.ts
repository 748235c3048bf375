import type { ApprovalEnd, RunEvent } from './outcomes.ts';
import { askingSpot } from './position.ts';
import type { Turn } from './turn.ts';

export function closeApproval(turn: Turn, end: ApprovalEnd, note?: string): void {
  const approval = turn.run.pending;
  if (!approval) return;
  delete turn.run.pending;
  turn.events.push({ type: 'approval_closed', approval, end, ...(note ? { note } : {}) });
}

export function finish(
  turn: Turn,
  status: Extract<RunEvent, { type: 'finished' }>['status'],
  reason?: string,
): void {
  const { run } = turn;
  closeApproval(turn, 'voided');
  run.status = status;
  run.held = status === 'failed' && run.locked;
  run.calls = [];
  run.grants = [];
  turn.events.push({ type: 'finished', status, ...(reason ? { reason } : {}) });
}

/** Works out the status of a run that is neither paused nor finished. */
export function refreshStatus(turn: Turn): void {
  const { root, run } = turn;
  if (run.frame.ended === 'success') finish(turn, 'completed');
  else if (run.frame.ended) finish(turn, 'failed', turn.failure);
  else run.status = run.pending || askingSpot(root, run) ? 'waiting' : 'active';
}
