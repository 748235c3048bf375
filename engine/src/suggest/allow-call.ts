import type { Action } from '../calls/types.ts';
import { permitsTool } from '../language/compile-state.ts';
import { compile } from '../language/compile.ts';
import type { ChildDefinitions, Definition } from '../language/schema.ts';
import type { State, Workflow } from '../language/workflow.ts';
import { judgeCall, type CallRuling } from '../rules/call.ts';
import { getPosition, getState, type Position } from '../run/position.ts';
import type { Run } from '../run/run.ts';
import type { EntryStyle } from './command-entries.ts';
import { listWidenings, type StatePatch } from './widenings.ts';

/** A call together with where its run stood, so that it can be judged again under other rules. */
export interface CallInContext {
  action: Action;
  run: Run;
  position: Position;
}

/** One call seldom breaks more than a few rules. The bound only ends a search that goes in circles. */
const MAX_WIDENINGS = 30;

export const locateCall = (
  workflow: Workflow,
  run: Run,
  { action, actor }: { action: Action; actor: string },
): CallInContext => ({
  action,
  run,
  position: getPosition(workflow, run, actor),
});

/** What this workflow's state of the same name says of the call. Undefined if the call was not made in one of its states. */
export function judgeAgain(
  workflow: Workflow,
  { action, run, position }: CallInContext,
): CallRuling | undefined {
  const state = position.workflow.scope ? undefined : workflow.states.get(position.state.name);
  return state && judgeCall(workflow, run, { ...position, workflow, state }, action);
}

export function patchState(definition: Definition, name: string, patch: StatePatch): Definition {
  const fields = Object.entries({ ...definition.states[name], ...patch }).filter(
    ([, value]) => value !== undefined,
  );
  return { ...definition, states: { ...definition.states, [name]: Object.fromEntries(fields) } };
}

const mayEdit = (state: State): boolean =>
  state.shell === 'any' || permitsTool(state, 'Edit') || permitsTool(state, 'Write');

/** Makes the change, and holds back what would come with it unasked. */
function applyPatch(
  workflow: Workflow,
  children: ChildDefinitions,
  name: string,
  patch: StatePatch,
): Workflow {
  const before = getState(workflow, name);
  const patched = compile(patchState(workflow.definition, name, patch), children);
  const after = getState(patched, name);
  const limits: StatePatch = {
    // The shell level follows from the tools unless it is written down.
    ...(!patch.shell && after.shell !== before.shell && { shell: before.shell }),
    // With no path allowed yet, the next widening adds just the files of this call.
    ...(!mayEdit(before) && mayEdit(after) && !after.definition.allowed_paths && { allowed_paths: [] }),
  };
  return Object.keys(limits).length > 0
    ? compile(patchState(patched.definition, name, limits), children)
    : patched;
}

/**
 * The workflow with the narrowest change to the call's state that allows the call, or the same workflow if it is
 * allowed already. Undefined if no such change exists, as for a protected file.
 */
export function allowCall(
  start: Workflow,
  children: ChildDefinitions,
  call: CallInContext,
  style: EntryStyle,
): Workflow | undefined {
  const { action, position } = call;
  const { name } = position.state;
  let workflow = start;
  for (let round = 0; round < MAX_WIDENINGS; round++) {
    const ruling = judgeAgain(workflow, call);
    if (!ruling?.refusal) return ruling && workflow;
    const { why } = ruling.refusal;
    const current = workflow;
    const isLiftedBy = (patch: StatePatch) =>
      judgeAgain(applyPatch(current, children, name, patch), call)?.refusal?.why !== why;
    const { counters } = position.frame;
    const refused = { state: getState(workflow, name), counters, action, ruling, isLiftedBy };
    const patch = listWidenings(refused, style).find(isLiftedBy);
    if (!patch) return undefined;
    workflow = applyPatch(workflow, children, name, patch);
  }
  return undefined;
}
