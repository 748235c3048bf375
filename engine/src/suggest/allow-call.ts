import type { Action } from '../calls/types.ts';
import { compile } from '../language/compile.ts';
import type { ChildDefinitions, Definition } from '../language/schema.ts';
import type { Workflow } from '../language/workflow.ts';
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

/** The shell level follows from the tools unless it is written down, and allowing a tool must not raise it. */
function applyPatch(
  workflow: Workflow,
  children: ChildDefinitions,
  name: string,
  patch: StatePatch,
): Workflow {
  const { shell } = getState(workflow, name);
  const patched = compile(patchState(workflow.definition, name, patch), children);
  if (patch.shell || getState(patched, name).shell === shell) return patched;
  return compile(patchState(patched.definition, name, { shell }), children);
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
    const refused = { state: getState(workflow, name), counters: position.frame.counters, action, ruling };
    // Only the first refusal is known, so a change has helped once that is another one.
    let widened: Workflow | undefined;
    for (const patch of listWidenings(refused, style)) {
      const candidate = applyPatch(workflow, children, name, patch);
      if (judgeAgain(candidate, call)?.refusal?.why === why) continue;
      widened = candidate;
      break;
    }
    if (!widened) return undefined;
    workflow = widened;
  }
  return undefined;
}
