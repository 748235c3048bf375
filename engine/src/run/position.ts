import type { Edge, Fork, Invoke, State, Workflow } from '../language/workflow.ts';
import { MAIN_ACTOR } from './inputs.ts';
import type { EventOrigin } from './outcomes.ts';
import type { Branch, EdgeRef, Frame, Run } from './run.ts';

/** A frame with the workflow that it runs. */
export interface BoundFrame {
  workflow: Workflow;
  frame: Frame;
  /** The branch that it lies in, also through an invoked workflow. */
  branch?: string;
  /** The frame that forked that branch. */
  forkedBy?: BoundFrame;
  /** Set when the frame is the branch's own. */
  terminal?: string;
}

export interface Position extends BoundFrame {
  state: State;
}

export function getState(workflow: Workflow, name: string): State {
  const state = workflow.states.get(name);
  if (!state) throw new Error(`the workflow has no state "${name}"`);
  return state;
}

export function getEdge({ workflow, frame }: BoundFrame, { event, index }: EdgeRef): Edge {
  const edge = getState(workflow, frame.state).events.get(event)?.[index];
  if (!edge) throw new Error(`the state "${frame.state}" has no event ${event}`);
  return edge;
}

export const getFork = (bound: BoundFrame, edge: EdgeRef): Fork => getEdge(bound, edge).move as Fork;
export const getInvoke = (bound: BoundFrame, edge: EdgeRef): Invoke => getEdge(bound, edge).move as Invoke;

export function bindChildFrame(bound: BoundFrame, child: NonNullable<Frame['child']>): BoundFrame {
  const { workflow: name } = getInvoke(bound, child.edge);
  const workflow = bound.workflow.children.get(name);
  if (!workflow) throw new Error(`the invoked workflow "${name}" was not given`);
  return { workflow, frame: child.frame, branch: bound.branch, forkedBy: bound.forkedBy };
}

export function bindBranchFrame(bound: BoundFrame, edge: EdgeRef, { name, frame }: Branch): BoundFrame {
  const terminal = getFork(bound, edge).branches.find((branch) => branch.name === name)?.terminal;
  return { workflow: bound.workflow, frame, branch: name, forkedBy: bound, terminal };
}

export function listInnerFrames(bound: BoundFrame): BoundFrame[] {
  const { child, fork } = bound.frame;
  if (child) return [bindChildFrame(bound, child)];
  return fork ? fork.branches.map((branch) => bindBranchFrame(bound, fork.edge, branch)) : [];
}

/** Every frame in which work is going on. */
export function listActiveFrames(bound: BoundFrame): BoundFrame[] {
  const { ended, child, fork } = bound.frame;
  if (ended) return [];
  return child || fork ? listInnerFrames(bound).flatMap(listActiveFrames) : [bound];
}

/** A subagent keeps to its branch, even once that has ended. Anyone else takes the first open one. */
function findActorBranch(branches: Branch[], actor: string): Branch | undefined {
  const open = branches.filter(({ frame }) => !frame.ended);
  const claimed = (actor === MAIN_ACTOR ? open : branches).find((branch) => branch.actor === actor);
  return claimed ?? open.find((branch) => branch.actor === undefined) ?? open[0];
}

function findActorFrame(bound: BoundFrame, actor: string): BoundFrame {
  const { child, fork } = bound.frame;
  if (child) return findActorFrame(bindChildFrame(bound, child), actor);
  const branch = fork && findActorBranch(fork.branches, actor);
  return branch ? findActorFrame(bindBranchFrame(bound, fork.edge, branch), actor) : bound;
}

/** Where an actor works now, inside a branch or an invoked workflow too. */
export function getPosition(root: Workflow, run: Run, actor = MAIN_ACTOR): Position {
  const { workflow, frame, branch, forkedBy, terminal } = findActorFrame(
    { workflow: root, frame: run.frame },
    actor,
  );
  return { workflow, frame, branch, forkedBy, terminal, state: getState(workflow, frame.state) };
}

/** The first frame whose state waits for a person's answer. */
export const findAskingFrame = (root: Workflow, run: Run): BoundFrame | undefined =>
  listActiveFrames({ workflow: root, frame: run.frame }).find(
    ({ workflow, frame }) => getState(workflow, frame.state).definition.ask,
  );

export function findOpenQuestion(
  root: Workflow,
  run: Run,
): { bound: BoundFrame; id: number; text: string; into: string } | undefined {
  const bound = run.status === 'waiting' ? findAskingFrame(root, run) : undefined;
  const ask = bound && getState(bound.workflow, bound.frame.state).definition.ask;
  return ask ? { bound, id: bound.frame.counters.visit, text: ask.question, into: ask.into } : undefined;
}

export function getEventOrigin({ workflow, branch }: BoundFrame): EventOrigin {
  const origin: EventOrigin = {};
  if (workflow.scope) origin.workflow = workflow.scope;
  if (branch !== undefined) origin.branch = branch;
  return origin;
}
