import { findTool } from '../calls/tools.ts';
import type { Action } from '../calls/types.ts';
import { permitsTool } from '../language/compile-state.ts';
import type { State } from '../language/workflow.ts';
import { Refused } from '../run/refused.ts';
import type { Run } from '../run/run.ts';

/** Whether the state names the tool, as it must for a proxied one. Allowing all tools names none. */
export const listsTool = (state: State, tool: string): boolean => !!state.allows && permitsTool(state, tool);

/** Calls that need no listing and count toward nothing. */
export function isAlwaysAllowed({
  tool,
  edits,
  looseSubagent,
}: Pick<Action, 'tool' | 'edits' | 'looseSubagent'>): boolean {
  const kind = findTool(tool)?.kind;
  if (kind === 'edit') return !!edits?.every(({ area }) => area === 'notes');
  return kind === 'workflow' || kind === 'bookkeeping' || (kind === 'subagent' && !looseSubagent);
}

/** Whether some call of this tool can pass here, so that a host should offer it to the model. */
export function offersTool(state: State, name: string): boolean {
  const { name: tool, kind } = findTool(name) ?? { name, kind: 'other' };
  if (tool === 'Bash') return state.shell !== 'none' || state.exitChecks.length > 0;
  if (state.disallows(tool)) return false;
  return kind === 'shell' ? offersTool(state, 'Bash') : isAlwaysAllowed({ tool }) || permitsTool(state, tool);
}

/** What the tool lists say. Bash is left to the shell level, which follows from them. */
export function checkToolLists(state: State, action: Action, editsOnlyScratch: boolean): Refused | undefined {
  const { tool, skill } = action;
  if (tool === 'Bash') return undefined;
  const names = skill ? [tool, skill] : [tool];
  const denied = (rule: 'allowed_tools' | 'disallowed_tools'): Refused =>
    new Refused(rule, `${skill ? `The skill ${skill}` : tool} is not allowed in "${state.name}" (${rule}).`);
  if (names.some(state.disallows)) return denied('disallowed_tools');
  if (isAlwaysAllowed(action) || findTool(tool)?.kind === 'shell') return undefined;
  if (state.shellPolicy.allowScripts && editsOnlyScratch) return undefined;
  const listed = action.proxied ? listsTool(state, tool) : names.some((name) => permitsTool(state, name));
  return listed ? undefined : denied('allowed_tools');
}

/** A proxied call uses the gateway's credentials, so it needs a published workflow and a run that was never forced. */
export function checkProxiedCall(run: Run, { tool }: Action): Refused | undefined {
  const cause =
    (run.draft && 'its workflow is a draft, which a person must publish') ||
    (run.forced && 'it was forced into a state, so load the workflow afresh') ||
    (run.status !== 'active' && run.status !== 'waiting' && `it is ${run.status}`);
  return cause ? new Refused('proxy', `${tool} cannot be called in this run: ${cause}.`, false) : undefined;
}
