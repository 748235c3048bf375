// What an agent could do in a state, over all the calls that it might make. When unsure, these say yes.
import { findTool, TOOLS, type Privilege } from '../calls/tools.ts';
import type { StateDefinition } from '../language/schema.ts';
import { compileToolList } from '../language/tool-list.ts';
import type { State, Workflow } from '../language/workflow.ts';
import { isAlwaysAllowed, offersTool } from '../rules/tools.ts';
import { getCommandReach } from '../tree/violations.ts';
import {
  compileShellRules,
  mayChangeFiles,
  couldRunPrefix,
  READ_ONLY_POLICY,
  rankShellPrivilege,
  type ShellPolicy,
} from '../shell/index.ts';

export const PRIVILEGE_NAMES = ['nothing', 'read', 'edit', 'run programs', 'act outside'] as const;

/** Its `always` edges are followed on entry, so the agent never works in it. */
export const isPassThroughState = ({ type, always, output, ask, run_command }: StateDefinition): boolean =>
  type !== 'final' && always != null && !output && !ask && !run_command;

export const isWorkingState = (state: StateDefinition): boolean =>
  state.type !== 'final' && !state.ask && !isPassThroughState(state);

const isWorkflowTool = (entry: string): boolean => /^(mcp__\w*statewright__)?statewright_/i.test(entry);
export const isMcpTool = (entry: string): boolean => /^mcp__/i.test(entry);

/** The entries of `allowed_tools` that the registry lacks: MCP tools, wildcards and skills. */
export const listUnregisteredTools = ({ definition, disallows }: State): string[] =>
  (definition.allowed_tools ?? []).filter(
    (entry) => !findTool(entry) && !isWorkflowTool(entry) && !disallows(entry),
  );

/** The registry's tools that the state offers, without those that pass everywhere. */
export const listRegisteredTools = (state: State): string[] =>
  TOOLS.map(({ name }) => name).filter((tool) => !isAlwaysAllowed({ tool }) && offersTool(state, tool));

function listShellPolicies(state: State): ShellPolicy[] {
  const { commandTool, definition, shellPolicy } = state;
  const tool = definition.allowed_commands_tool ?? '';
  const offered = tool.includes('*') || offersTool(state, tool);
  const policies = commandTool && offered ? [shellPolicy, commandTool.policy] : [shellPolicy];
  // Extra commands allow what a list of only them would.
  return policies.flatMap((policy) =>
    policy.extra ? [policy, { ...policy, allowed: policy.extra }] : policy,
  );
}

export function getPrivilege(state: State): Privilege {
  if (!state.allows) return 4;
  const registry = listRegisteredTools(state).flatMap((name) => findTool(name) ?? []);
  return Math.max(
    ...registry.filter(({ kind }) => kind !== 'shell').map(({ privilege }) => privilege),
    ...new Set(
      listUnregisteredTools(state).map((entry) => (isMcpTool(entry) || entry.includes('*') ? 4 : 1)),
    ),
    ...listShellPolicies(state).map(rankShellPrivilege),
  ) as Privilege;
}

const compileAllowList = (allowed: string[]): ShellPolicy =>
  compileShellRules({ level: 'run', allowed, blocked: [], blockedEnv: [], mayRead: true });

export const listCheckCommands = ({ checks }: Workflow, names: readonly string[]): string[] =>
  names.flatMap((name) => checks.get(name) ?? []).map(({ text }) => text);

/** Whether this tool, or one that its name includes, could be called. `onlyReading` is for a run that waits. */
export function mayCallTool(state: State, name: string, onlyReading: boolean): boolean {
  const covered = compileToolList([name]);
  const tools = [name, ...TOOLS.map((tool) => tool.name).filter(covered)];
  const reads = (tool: string): boolean =>
    ['read', 'web', 'shell'].includes(findTool(tool)?.kind ?? '') || isAlwaysAllowed({ tool });
  if (tools.some((tool) => offersTool(state, tool) && (!onlyReading || reads(tool)))) return true;
  if (onlyReading || isMcpTool(name)) return false;
  // A skill is allowed by `Skill` or by its own name.
  if (covered('Skill')) return !state.disallows('Skill') && !listUnregisteredTools(state).every(isMcpTool);
  return !findTool(name) && !state.disallows(name) && offersTool(state, 'Skill');
}

export function mayRunCommand(
  workflow: Workflow,
  state: State,
  command: string,
  onlyReading: boolean,
): boolean {
  // It is allowed in every state, also while the run waits.
  if ('statewright undo '.startsWith(`${command} `)) return true;
  if (onlyReading && !couldRunPrefix(READ_ONLY_POLICY, command, true)) return false;
  const granted = listCheckCommands(workflow, state.exitChecks);
  const policies = [...listShellPolicies(state), ...(granted.length > 0 ? [compileAllowList(granted)] : [])];
  return policies.some((policy) => couldRunPrefix(policy, command, true));
}

/** Whether project files could change, other than by commands that start with `except`. */
export function mayChangeProject(state: State, except?: string): boolean {
  const changing = (name: string): boolean => findTool(name)?.kind === 'edit' || name === 'PowerShell';
  return (
    listRegisteredTools(state).some(changing) ||
    listShellPolicies(state).some((policy) => mayChangeFiles(policy, except))
  );
}

/** A change that a command makes in a state which may change nothing breaks a rule, and triggers no interrupt. */
const mayCommandChangeFiles = (state: State): boolean =>
  !!state.commandTool ||
  !!state.definition.allowed_commands?.length ||
  !!state.definition.extra_commands?.length ||
  getCommandReach(state, false) !== 'nothing';

/**
 * Whether a call that the state allows could be found to have changed a file, which can trigger an interrupt. The tree
 * also shows the changes of a check's command and of a tool about which nothing is known.
 */
export const mayTriggerInterrupt = (state: State): boolean =>
  listRegisteredTools(state).some((name) => findTool(name)?.kind === 'edit') ||
  (mayCommandChangeFiles(state) && (mayChangeProject(state) || state.exitChecks.length > 0)) ||
  listUnregisteredTools(state).length > 0 ||
  listRegisteredTools(state).some((name) => findTool(name)?.kind === 'other') ||
  !state.allows;
