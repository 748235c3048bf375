import type { Edge, Fork, Invoke, State, Workflow } from '../language/workflow.ts';
import { MAIN } from './inputs.ts';
import type { Site } from './outcomes.ts';
import type { Branch, EdgeRef, Frame, Run } from './run.ts';

/** A frame with the workflow that it runs. */
export interface Spot {
  workflow: Workflow;
  frame: Frame;
  /** The branch that it lies in, also through an invoked workflow. */
  branch?: string;
  /** The frame that forked that branch. */
  forkedBy?: Spot;
  /** Set when the frame is the branch's own. */
  terminal?: string;
}

export interface Position extends Spot {
  state: State;
}

export function stateOf(workflow: Workflow, name: string): State {
  const state = workflow.states.get(name);
  if (!state) throw new Error(`the workflow has no state "${name}"`);
  return state;
}

export function edgeAt({ workflow, frame }: Spot, { event, index }: EdgeRef): Edge {
  const edge = stateOf(workflow, frame.state).events.get(event)?.[index];
  if (!edge) throw new Error(`the state "${frame.state}" has no event ${event}`);
  return edge;
}

export const forkAt = (spot: Spot, edge: EdgeRef): Fork => edgeAt(spot, edge).move as Fork;
export const invokeAt = (spot: Spot, edge: EdgeRef): Invoke => edgeAt(spot, edge).move as Invoke;

export function childSpot(spot: Spot, child: NonNullable<Frame['child']>): Spot {
  const { workflow: name } = invokeAt(spot, child.edge);
  const workflow = spot.workflow.children.get(name);
  if (!workflow) throw new Error(`the invoked workflow "${name}" was not given`);
  return { workflow, frame: child.frame, branch: spot.branch, forkedBy: spot.forkedBy };
}

export function branchSpot(spot: Spot, edge: EdgeRef, { name, frame }: Branch): Spot {
  const terminal = forkAt(spot, edge).branches.find((branch) => branch.name === name)?.terminal;
  return { workflow: spot.workflow, frame, branch: name, forkedBy: spot, terminal };
}

export function spotsUnder(spot: Spot): Spot[] {
  const { child, fork } = spot.frame;
  if (child) return [childSpot(spot, child)];
  return fork ? fork.branches.map((branch) => branchSpot(spot, fork.edge, branch)) : [];
}

/** Every frame in which work is going on. */
export function workingSpots(spot: Spot): Spot[] {
  const { ended, child, fork } = spot.frame;
  if (ended) return [];
  return child || fork ? spotsUnder(spot).flatMap(workingSpots) : [spot];
}

/** A subagent keeps to its branch, even once that has ended. Anyone else takes the first open one. */
function branchFor(branches: Branch[], actor: string): Branch | undefined {
  const open = branches.filter(({ frame }) => !frame.ended);
  const claimed = (actor === MAIN ? open : branches).find((branch) => branch.actor === actor);
  return claimed ?? open.find((branch) => branch.actor === undefined) ?? open[0];
}

function descend(spot: Spot, actor: string): Spot {
  const { child, fork } = spot.frame;
  if (child) return descend(childSpot(spot, child), actor);
  const branch = fork && branchFor(fork.branches, actor);
  return branch ? descend(branchSpot(spot, fork.edge, branch), actor) : spot;
}

/** Where an actor works now, inside a branch or an invoked workflow too. */
export function positionOf(root: Workflow, run: Run, actor = MAIN): Position {
  const { workflow, frame, branch, forkedBy, terminal } = descend(
    { workflow: root, frame: run.frame },
    actor,
  );
  return { workflow, frame, branch, forkedBy, terminal, state: stateOf(workflow, frame.state) };
}

/** The first frame whose state waits for a person's answer. */
export const askingSpot = (root: Workflow, run: Run): Spot | undefined =>
  workingSpots({ workflow: root, frame: run.frame }).find(
    ({ workflow, frame }) => stateOf(workflow, frame.state).definition.ask,
  );

export function openQuestion(
  root: Workflow,
  run: Run,
): { spot: Spot; text: string; into: string } | undefined {
  const spot = run.status === 'waiting' ? askingSpot(root, run) : undefined;
  const ask = spot && stateOf(spot.workflow, spot.frame.state).definition.ask;
  return ask ? { spot, text: ask.question, into: ask.into } : undefined;
}

export function siteOf({ workflow, branch }: Spot): Site {
  const site: Site = {};
  if (workflow.scope) site.workflow = workflow.scope;
  if (branch !== undefined) site.branch = branch;
  return site;
}
