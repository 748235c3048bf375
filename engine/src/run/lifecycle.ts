// Inputs other than calls and transitions: pausing, resuming, stopping, claiming a branch and forcing a state.
import { mergeContext } from '../rules/fields.ts';
import { truncate, formatList } from '../text.ts';
import { enterState, refuseUnknownState } from './enter.ts';
import { settleRun } from './moves.ts';
import type { Outcome } from './outcomes.ts';
import { getPosition, listActiveFrames } from './position.ts';
import { Refused } from './refused.ts';
import { isFinished, type ContextData } from './run.ts';
import { closeApproval, finishRun, refreshStatus } from './status.ts';
import { reportMove, bindRootFrame, reportStay, type StepDraft } from './draft.ts';
import { reportPending, requestApproval, requireRunning, getReadOnlyRefusal } from './waiting.ts';

type LeaveKind = 'pause' | 'deactivate';

export function leaveRun(draft: StepDraft, how: LeaveKind): void {
  closeApproval(draft, 'withdrawn');
  if (how === 'pause') draft.run.status = 'paused';
  else finishRun(draft, 'abandoned');
}

export function requestLeave(draft: StepDraft, how: LeaveKind): Outcome {
  const { root, run, actor } = draft;
  const position = getPosition(root, run, actor);
  if (run.pending?.kind === 'leave' && run.pending.how === how) return reportPending(run.pending);
  const readOnlyRefusal = run.locked && (run.held || run.pending) && getReadOnlyRefusal(run, position);
  if (readOnlyRefusal) throw readOnlyRefusal;
  if (run.status !== 'paused') requireRunning(run);
  if (run.locked && run.status !== 'paused') {
    const message = `Let the agent ${how === 'pause' ? 'pause' : 'leave'} this locked run in "${position.state.name}"? Its rules would stop applying.`;
    return requestApproval(draft, position, { kind: 'leave', how, message });
  }
  leaveRun(draft, how);
  return reportStay(draft);
}

export function resumeRun(draft: StepDraft): Outcome {
  const { run } = draft;
  if (run.status !== 'paused') requireRunning(run);
  // A waiting run was enforced all along, so its evidence stays valid for the reviewer.
  if (run.status === 'waiting') return reportStay(draft);
  // Anything may have changed while the run was paused, so earlier evidence no longer counts.
  run.changes++;
  run.calls = [];
  for (const { forkedBy } of listActiveFrames(bindRootFrame(draft))) {
    for (const branch of forkedBy?.frame.fork?.branches ?? []) delete branch.actor;
  }
  refreshStatus(draft);
  return reportStay(draft);
}

export function claimBranch(draft: StepDraft, name: string): Outcome {
  const { root, run, actor } = draft;
  requireRunning(run);
  const { state, forkedBy } = getPosition(root, run, actor);
  const branches = forkedBy?.frame.fork?.branches;
  if (!branches) throw new Refused('branch', 'The run has not forked, so there is no branch to take.');
  const free = branches.filter((one) => !one.frame.ended && (one.actor ?? actor) === actor);
  const branch = free.find((one) => one.name === name);
  if (!branch) {
    const others = formatList(free.map((one) => `"${one.name}"`)) || 'none';
    throw new Refused('branch', `"${truncate(name, 80)}" is not a free branch. Free now: ${others}.`, false);
  }
  for (const other of branches) if (other.actor === actor) delete other.actor;
  branch.actor = actor;
  return reportMove(draft, state.name);
}

export function forceState(draft: StepDraft, target: string, context?: ContextData): Outcome {
  const { root, run, actor } = draft;
  if (!root.meta.debug)
    throw new Refused('debug', 'A state can be forced only in a workflow with meta.debug.');
  requireRunning(run);
  const position = getPosition(root, run, actor);
  const bound = [position, bindRootFrame(draft)].find(
    ({ workflow, frame }) => !frame.ended && workflow.states.has(target),
  );
  if (!bound) throw refuseUnknownState(root, target);
  closeApproval(draft, 'voided');
  run.forced = true;
  bound.frame.context = mergeContext(bound.frame.context, context);
  delete bound.frame.child;
  delete bound.frame.fork;
  enterState(draft, bound, target, { from: bound.frame.state, by: 'agent', forced: true });
  settleRun(draft);
  return reportMove(draft, position.state.name);
}

export function stopRun(draft: StepDraft, reason?: string): Outcome {
  if (!isFinished(draft.run)) finishRun(draft, 'abandoned', reason);
  draft.run.held = false;
  return reportStay(draft);
}

export function failRun(draft: StepDraft, reason: string): Outcome {
  requireRunning(draft.run);
  finishRun(draft, 'failed', reason);
  return reportStay(draft);
}

/** A waiting run keeps its status, so that its request for approval is not lost. */
export function suspendRun(draft: StepDraft): Outcome {
  if (draft.run.status === 'active') draft.run.status = 'paused';
  return reportStay(draft);
}
