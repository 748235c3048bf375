import { getOwn, isSameJson } from '../json.ts';
import { getMoveTarget } from '../language/edges.ts';
import type { Edge, MoveExits, Fork, Invoke } from '../language/workflow.ts';
import { mergeContext, omitFields } from '../rules/fields.ts';
import { allConditionsHold } from '../rules/guards.ts';
import { endFrame, enterState, createFrame, type EntryCause } from './enter.ts';
import type { MovedBy } from './outcomes.ts';
import {
  bindBranchFrame,
  bindChildFrame,
  getFork,
  getInvoke,
  getEventOrigin,
  listInnerFrames,
  getState,
  type BoundFrame,
} from './position.ts';
import { Refused } from './refused.ts';
import type { ContextData, EdgeRef, Frame } from './run.ts';
import { refreshStatus } from './status.ts';
import { bindRootFrame, type StepDraft } from './draft.ts';

/** The event recorded for a move to `on_fail`. Its name makes a final state reached that way count as a failure. */
export const FAILED_EVENT = '$failed';

function openFork(draft: StepDraft, bound: BoundFrame, edge: EdgeRef, fork: Fork, by: MovedBy): void {
  // Validation finds every other way to a nested fork, but an interrupt can carry a branch anywhere.
  if (bound.branch !== undefined)
    throw new Refused('branch', `${edge.event} would fork inside the branch "${bound.branch}".`);
  const { frame } = bound;
  const branches = fork.branches.map(({ name, initial }) => ({
    name,
    frame: createFrame(initial, frame.context),
  }));
  frame.fork = { edge, branches };
  draft.run.transitions++;
  draft.run.joined = [];
  draft.events.push({
    type: 'forked',
    state: frame.state,
    branches: branches.map(({ name }) => name),
    ...getEventOrigin(bound),
  });
  for (const branch of branches)
    enterState(draft, bindBranchFrame(bound, edge, branch), branch.frame.state, { by, event: edge.event });
}

function openChild(draft: StepDraft, bound: BoundFrame, edge: EdgeRef, invoke: Invoke, by: MovedBy): void {
  const definition = bound.workflow.children.get(invoke.workflow)?.definition;
  if (!definition)
    throw new Refused(
      'event',
      `${edge.event} invokes the workflow "${invoke.workflow}", which was not given.`,
    );
  const child = {
    edge,
    frame: createFrame(
      definition.initial,
      mergeContext(mergeContext({}, definition.context ?? {}), invoke.input),
    ),
  };
  bound.frame.child = child;
  draft.run.transitions++;
  draft.events.push({
    type: 'invoked',
    state: bound.frame.state,
    child: invoke.workflow,
    ...getEventOrigin(bound),
  });
  enterState(draft, bindChildFrame(bound, child), definition.initial, { by });
}

/** The caller has already checked the edge's guards and obtained its approval. */
export function takeEdge(
  draft: StepDraft,
  bound: BoundFrame,
  { event, index, move }: Edge,
  by: MovedBy,
): void {
  if (move.kind === 'fork') openFork(draft, bound, { event, index }, move, by);
  else if (move.kind === 'invoke') openChild(draft, bound, { event, index }, move, by);
  else enterState(draft, bound, move.target, { from: bound.frame.state, event, by });
}

export function chooseAlwaysEdge(
  draft: StepDraft,
  { workflow, frame }: BoundFrame,
  context: ContextData,
): Edge {
  const facts = { run: draft.run, workflow, context };
  const edge = getState(workflow, frame.state).always.find(({ conditions }) =>
    allConditionsHold(conditions, facts),
  );
  if (!edge) throw new Error(`no always edge of "${frame.state}" can be taken`);
  return edge;
}

export function followAlwaysEdge(draft: StepDraft, bound: BoundFrame): void {
  const { move } = chooseAlwaysEdge(draft, bound, bound.frame.context);
  enterState(draft, bound, getMoveTarget(move), { from: bound.frame.state, by: 'code' });
}

function takeExit(
  draft: StepDraft,
  bound: BoundFrame,
  exits: MoveExits,
  event: string,
  success: boolean,
): void {
  const target = success ? exits.onComplete : exits.onFail;
  const cause: EntryCause = { from: bound.frame.state, event: success ? event : FAILED_EVENT, by: 'code' };
  if (target === undefined) endFrame(draft, bound, false);
  else enterState(draft, bound, target, cause);
}

function closeChild(draft: StepDraft, bound: BoundFrame, child: NonNullable<Frame['child']>): boolean {
  const { ended, state, context } = child.frame;
  if (!ended) return false;
  const invoke = getInvoke(bound, child.edge);
  const success = ended === 'success';
  bound.frame.context = mergeContext(bound.frame.context, context);
  delete bound.frame.child;
  draft.events.push({ type: 'returned', child: invoke.workflow, state, success, ...getEventOrigin(bound) });
  draft.notes.push(`The workflow "${invoke.workflow}" ${success ? 'completed' : 'failed'} in "${state}".`);
  takeExit(draft, bound, invoke, child.edge.event, success);
  return true;
}

function closeFork(
  draft: StepDraft,
  bound: BoundFrame,
  { edge, branches }: NonNullable<Frame['fork']>,
): boolean {
  const fork = getFork(bound, edge);
  const done = branches.filter(({ frame }) => frame.ended === 'success');
  const open = branches.filter(({ frame }) => !frame.ended);
  const needed = fork.join === 'all' ? branches.length : 1;
  const success = done.length >= needed;
  if (!success && done.length + open.length >= needed) return false;

  // Only the fields that a branch changed are merged, so that it does not overwrite another's with old values.
  const before = bound.frame.context;
  for (const { context } of branches.map(({ frame }) => frame)) {
    bound.frame.context = mergeContext(
      bound.frame.context,
      omitFields(context, (name) => isSameJson(context[name], getOwn(before, name))),
    );
  }
  delete bound.frame.fork;
  draft.run.joined = done.map(({ name }) => name);
  draft.events.push({ type: 'joined', success, ...getEventOrigin(bound) });
  takeExit(draft, bound, fork, edge.event, success);
  return true;
}

/** Makes one move that needs no event, if there is one. */
function makeAutomaticMove(draft: StepDraft, bound: BoundFrame): boolean {
  const { child, fork, state } = bound.frame;
  if (child || fork) for (const inner of listInnerFrames(bound)) settleFrame(draft, inner);
  if (child) return closeChild(draft, bound, child);
  if (fork) return closeFork(draft, bound, fork);
  const { always, definition } = getState(bound.workflow, state);
  if (always.length === 0 || definition.output || definition.ask || definition.run_command) return false;
  followAlwaysEdge(draft, bound);
  return true;
}

function settleFrame(draft: StepDraft, bound: BoundFrame): void {
  while (!bound.frame.ended && makeAutomaticMove(draft, bound));
}

/** After a move: follows `always`, joins forks and returns from children until the run waits for someone. */
export function settleRun(draft: StepDraft): void {
  settleFrame(draft, bindRootFrame(draft));
  refreshStatus(draft);
}
