import { TOOLS } from '../calls/tools.ts';
import { compileShellRules, type ShellLevel, type ShellPolicy } from '../shell/index.ts';
import { listConditionFields, parseObservedField } from './conditions.ts';
import { listEdges, parseMove } from './edges.ts';
import { compileGlobs } from './globs.ts';
import type { EdgeDefinition, GuardRef, StateDefinition } from './schema.ts';
import { compileToolList } from './tool-list.ts';
import type { Condition, Edge, State } from './workflow.ts';

type ToolLists = Pick<State, 'allows' | 'disallows'>;

const EDIT_TOOLS = TOOLS.filter(({ kind }) => kind === 'edit').map(({ name }) => name);

export const permitsTool = ({ allows, disallows }: ToolLists, tool: string): boolean =>
  !disallows(tool) && (allows?.(tool) ?? true);

function compileToolLists({ allowed_tools, disallowed_tools }: StateDefinition): ToolLists {
  return {
    allows: allowed_tools ? compileToolList(allowed_tools) : undefined,
    // Listing Edit while disallowing Write means "no new files", not "no edits".
    disallows: compileToolList(disallowed_tools ?? [], allowed_tools ?? []),
  };
}

function deriveLevelWithBash(definition: StateDefinition, tools: ToolLists): ShellLevel {
  if (definition.shell) return definition.shell;
  if (definition.intent === 'exploratory_read_only') return 'read';
  if (!tools.allows && !EDIT_TOOLS.some(tools.disallows)) return 'any';
  return EDIT_TOOLS.some((tool) => permitsTool(tools, tool)) ? 'edit' : 'run';
}

function deriveShellLevel(definition: StateDefinition, tools: ToolLists): ShellLevel {
  if (tools.disallows('Bash')) return 'none';
  if (definition.shell || permitsTool(tools, 'Bash')) return deriveLevelWithBash(definition, tools);
  return permitsTool(tools, 'Read') || definition.intent === 'exploratory_read_only' ? 'read' : 'none';
}

function compileEdge(
  edge: EdgeDefinition,
  event: string,
  index: number,
  condition: (guard: GuardRef) => Condition,
): Edge {
  const move = parseMove(edge);
  if (typeof edge === 'string') return { event, index, conditions: [], move };
  const conditions = [...(edge.guard ? [edge.guard] : []), ...(edge.guards ?? [])].map(condition);
  if (!edge.requires_approval) return { event, index, conditions, move };
  const approval = { message: edge.approval_message ?? undefined, onReject: edge.on_reject ?? undefined };
  return { event, index, conditions, approval, move };
}

const allowsOnlyTests = ({ allowed_paths: globs }: StateDefinition): boolean =>
  !!globs?.length && globs.every((glob) => glob.startsWith('!') || /test|spec/i.test(glob));

export function compileState(
  name: string,
  definition: StateDefinition,
  condition: (guard: GuardRef) => Condition,
  isCheck: (name: string) => boolean,
): State {
  const events = new Map<string, Edge[]>(Object.keys(definition.on ?? {}).map((event) => [event, []]));
  for (const { event, index, edge } of listEdges(definition))
    events.get(event)?.push(compileEdge(edge, event, index, condition));
  const always = (definition.always ?? []).map(({ target, guard, guards }, index) =>
    compileEdge({ target, guard, guards }, '', index, condition),
  );
  const guarded = listConditionFields([...events.values(), always].flat().flatMap((edge) => edge.conditions));
  const checksRead = guarded.flatMap((field) => {
    const observed = parseObservedField(field, isCheck);
    return observed?.kind === 'check' ? observed.check : [];
  });

  const tools = compileToolLists(definition);
  const shell = deriveShellLevel(definition, tools);
  const blockedEnv = [...new Set([...(definition.blocked_env ?? []), ...(definition.deny_env ?? [])])];
  const compilePolicy = (level: ShellLevel): ShellPolicy =>
    compileShellRules({
      level,
      allowed: definition.allowed_commands ?? [],
      extra: definition.extra_commands ?? [],
      blocked: definition.blocked_commands ?? [],
      blockedEnv,
      mayRead: permitsTool(tools, 'Read'),
      allowChecks: !!definition.allow_checks,
      allowScripts: !!definition.allow_scripts,
    });
  const { allowed_commands_tool: commandTool, allowed_paths, blocked_paths } = definition;
  let shellPolicy: ShellPolicy | undefined;

  return {
    name,
    definition,
    final: definition.type === 'final',
    events,
    always,
    ...tools,
    needsApproval: compileToolList(definition.approve_tools ?? []),
    shell,
    // Compiled on first use: parsing every state's commands at once takes most of a second in the largest workflows.
    get shellPolicy() {
      return (shellPolicy ??= compilePolicy(shell));
    },
    commandTool: commandTool
      ? {
          matches: compileToolList([commandTool]),
          policy: compilePolicy(deriveLevelWithBash(definition, tools)),
        }
      : undefined,
    allowsPath: allowed_paths ? compileGlobs(allowed_paths) : undefined,
    blocksPath: blocked_paths?.length ? compileGlobs(blocked_paths, 'restrict') : undefined,
    blockedEnv,
    envOverrides: { ...definition.env, ...definition.env_overrides },
    exitChecks: [...new Set([...checksRead, ...(definition.push_after_checks ?? [])].filter(isCheck))],
    writesTests: definition.writes_tests ?? allowsOnlyTests(definition),
  };
}
