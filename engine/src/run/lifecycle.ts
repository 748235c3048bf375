// Leaving a run, coming back to it, and stepping outside its edges.
import { merge } from '../rules/fields.ts';
import { clip, list } from '../words.ts';
import { enter, noSuchState } from './enter.ts';
import { settle } from './moves.ts';
import type { Outcome } from './outcomes.ts';
import { positionOf, workingSpots } from './position.ts';
import { Refused } from './refused.ts';
import { isFinished, type Context } from './run.ts';
import { closeApproval, finish, refreshStatus } from './status.ts';
import { moved, rootSpot, stayed, type Turn } from './turn.ts';
import { pending, requestApproval, requireRunning, standstill } from './waiting.ts';

type How = 'pause' | 'deactivate';

export function leave(turn: Turn, how: How): void {
  closeApproval(turn, 'withdrawn');
  if (how === 'pause') turn.run.status = 'paused';
  else finish(turn, 'abandoned');
}

export function askToLeave(turn: Turn, how: How): Outcome {
  const { root, run, actor } = turn;
  const position = positionOf(root, run, actor);
  if (run.pending?.kind === 'leave' && run.pending.how === how) return pending(run.pending);
  const stopped = run.locked && (run.held || run.pending) && standstill(run, position);
  if (stopped) throw stopped;
  if (run.status !== 'paused') requireRunning(run);
  if (run.locked && run.status !== 'paused') {
    const message = `Let the agent ${how === 'pause' ? 'pause' : 'leave'} this locked run in "${position.state.name}"? Its rules would stop applying.`;
    return requestApproval(turn, position, { kind: 'leave', how, message });
  }
  leave(turn, how);
  return stayed(turn);
}

export function resume(turn: Turn): Outcome {
  const { run } = turn;
  if (run.status !== 'paused') requireRunning(run);
  // The rules never lapsed in a waiting run, and its reviewer must still see the evidence that was offered.
  if (run.status === 'waiting') return stayed(turn);
  run.changes++;
  run.calls = [];
  for (const { forkedBy } of workingSpots(rootSpot(turn))) {
    for (const branch of forkedBy?.frame.fork?.branches ?? []) delete branch.actor;
  }
  refreshStatus(turn);
  return stayed(turn);
}

export function claim(turn: Turn, name: string): Outcome {
  const { root, run, actor } = turn;
  requireRunning(run);
  const { state, forkedBy } = positionOf(root, run, actor);
  const branches = forkedBy?.frame.fork?.branches;
  if (!branches) throw new Refused('branch', 'The run has not forked, so there is no branch to take.');
  const free = branches.filter((one) => !one.frame.ended && (one.actor ?? actor) === actor);
  const branch = free.find((one) => one.name === name);
  if (!branch) {
    const others = list(free.map((one) => `"${one.name}"`)) || 'none';
    throw new Refused('branch', `"${clip(name, 80)}" is not a free branch. Free now: ${others}.`, false);
  }
  for (const other of branches) if (other.actor === actor) delete other.actor;
  branch.actor = actor;
  return moved(turn, state.name);
}

export function force(turn: Turn, target: string, context?: Context): Outcome {
  const { root, run, actor } = turn;
  if (!root.meta.debug)
    throw new Refused('debug', 'A state can be forced only in a workflow with meta.debug.');
  requireRunning(run);
  const position = positionOf(root, run, actor);
  const spot = [position, rootSpot(turn)].find(
    ({ workflow, frame }) => !frame.ended && workflow.states.has(target),
  );
  if (!spot) throw noSuchState(root, target);
  closeApproval(turn, 'voided');
  run.forced = true;
  spot.frame.context = merge(spot.frame.context, context);
  delete spot.frame.child;
  delete spot.frame.fork;
  enter(turn, spot, target, { from: spot.frame.state, by: 'agent', forced: true });
  settle(turn);
  return moved(turn, position.state.name);
}

export function stop(turn: Turn, reason?: string): Outcome {
  if (!isFinished(turn.run)) finish(turn, 'abandoned', reason);
  turn.run.held = false;
  return stayed(turn);
}

export function fail(turn: Turn, reason: string): Outcome {
  requireRunning(turn.run);
  finish(turn, 'failed', reason);
  return stayed(turn);
}

/** A waiting run is left as it is: it can be taken up again, and its request must not be lost. */
export function suspend(turn: Turn): Outcome {
  if (turn.run.status === 'active') turn.run.status = 'paused';
  return stayed(turn);
}
