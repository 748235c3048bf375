import { own, sameJson } from '../json.ts';
import type { Edge, Exits, Fork, Invoke } from '../language/workflow.ts';
import { merge, without } from '../rules/fields.ts';
import { allHold } from '../rules/guards.ts';
import { endFrame, enter, newFrame, type Cause } from './enter.ts';
import type { Mover } from './outcomes.ts';
import {
  branchSpot,
  childSpot,
  forkAt,
  invokeAt,
  siteOf,
  spotsUnder,
  stateOf,
  type Spot,
} from './position.ts';
import { Refused } from './refused.ts';
import type { EdgeRef, Frame } from './run.ts';
import { refreshStatus } from './status.ts';
import { rootSpot, type Turn } from './turn.ts';

/** Stands as the event of a move to `on_fail`, so that a final state reached that way means failure. */
export const FAILED = '$failed';

function openFork(turn: Turn, spot: Spot, edge: EdgeRef, fork: Fork, by: Mover): void {
  // Validation finds every other way to a nested fork, but an interrupt can carry a branch anywhere.
  if (spot.branch !== undefined)
    throw new Refused('branch', `${edge.event} would fork inside the branch "${spot.branch}".`);
  const { frame } = spot;
  const branches = fork.branches.map(({ name, initial }) => ({
    name,
    frame: newFrame(initial, frame.context),
  }));
  frame.fork = { edge, branches };
  turn.run.transitions++;
  turn.run.joined = [];
  turn.events.push({
    type: 'forked',
    state: frame.state,
    branches: branches.map(({ name }) => name),
    ...siteOf(spot),
  });
  for (const branch of branches)
    enter(turn, branchSpot(spot, edge, branch), branch.frame.state, { by, event: edge.event });
}

function openChild(turn: Turn, spot: Spot, edge: EdgeRef, invoke: Invoke, by: Mover): void {
  const definition = spot.workflow.children.get(invoke.workflow)?.definition;
  if (!definition)
    throw new Refused(
      'event',
      `${edge.event} invokes the workflow "${invoke.workflow}", which was not given.`,
    );
  const child = {
    edge,
    frame: newFrame(definition.initial, merge(merge({}, definition.context ?? {}), invoke.input)),
  };
  spot.frame.child = child;
  turn.run.transitions++;
  turn.events.push({ type: 'invoked', state: spot.frame.state, child: invoke.workflow, ...siteOf(spot) });
  enter(turn, childSpot(spot, child), definition.initial, { by });
}

/** Takes an edge whose guards and approval are settled. */
export function take(turn: Turn, spot: Spot, { event, index, move }: Edge, by: Mover): void {
  if (move.kind === 'fork') openFork(turn, spot, { event, index }, move, by);
  else if (move.kind === 'invoke') openChild(turn, spot, { event, index }, move, by);
  else enter(turn, spot, move.target, { from: spot.frame.state, event, by });
}

export function followAlways(turn: Turn, spot: Spot): void {
  const { workflow, frame } = spot;
  const knowledge = { run: turn.run, scope: workflow.scope, context: frame.context };
  const edge = stateOf(workflow, frame.state).always.find(({ conditions }) => allHold(conditions, knowledge));
  if (edge?.move.kind !== 'target') throw new Error(`no always edge of "${frame.state}" can be taken`);
  enter(turn, spot, edge.move.target, { from: frame.state, by: 'code' });
}

function leaveBy(turn: Turn, spot: Spot, exits: Exits, event: string, success: boolean): void {
  const target = success ? exits.onComplete : exits.onFail;
  const cause: Cause = { from: spot.frame.state, event: success ? event : FAILED, by: 'code' };
  if (target === undefined) endFrame(turn, spot, false);
  else enter(turn, spot, target, cause);
}

function closeChild(turn: Turn, spot: Spot, child: NonNullable<Frame['child']>): boolean {
  const { ended, state, context } = child.frame;
  if (!ended) return false;
  const invoke = invokeAt(spot, child.edge);
  const success = ended === 'success';
  spot.frame.context = merge(spot.frame.context, context);
  delete spot.frame.child;
  turn.events.push({ type: 'returned', child: invoke.workflow, state, success, ...siteOf(spot) });
  turn.notes.push(`The workflow "${invoke.workflow}" ${success ? 'completed' : 'failed'} in "${state}".`);
  leaveBy(turn, spot, invoke, child.edge.event, success);
  return true;
}

function closeFork(turn: Turn, spot: Spot, { edge, branches }: NonNullable<Frame['fork']>): boolean {
  const fork = forkAt(spot, edge);
  const done = branches.filter(({ frame }) => frame.ended === 'success');
  const open = branches.filter(({ frame }) => !frame.ended);
  const needed = fork.join === 'all' ? branches.length : 1;
  const success = done.length >= needed;
  if (!success && done.length + open.length >= needed) return false;

  const before = spot.frame.context;
  for (const { context } of branches.map(({ frame }) => frame)) {
    spot.frame.context = merge(
      spot.frame.context,
      without(context, (name) => sameJson(context[name], own(before, name))),
    );
  }
  delete spot.frame.fork;
  turn.run.joined = done.map(({ name }) => name);
  turn.events.push({ type: 'joined', success, ...siteOf(spot) });
  leaveBy(turn, spot, fork, edge.event, success);
  return true;
}

/** Makes one move that needs no event, if there is one. */
function advance(turn: Turn, spot: Spot): boolean {
  const { child, fork, state } = spot.frame;
  if (child || fork) for (const inner of spotsUnder(spot)) settleFrame(turn, inner);
  if (child) return closeChild(turn, spot, child);
  if (fork) return closeFork(turn, spot, fork);
  const { always, definition } = stateOf(spot.workflow, state);
  if (always.length === 0 || definition.output || definition.ask) return false;
  followAlways(turn, spot);
  return true;
}

function settleFrame(turn: Turn, spot: Spot): void {
  while (!spot.frame.ended && advance(turn, spot));
}

/** After a move: follows `always`, joins forks and returns from children until the run waits for someone. */
export function settle(turn: Turn): void {
  settleFrame(turn, rootSpot(turn));
  refreshStatus(turn);
}
