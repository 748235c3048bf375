import { HOST_PROFILES } from '../hosts/profiles.ts';

export type ToolKind =
  'read' | 'edit' | 'shell' | 'web' | 'skill' | 'subagent' | 'bookkeeping' | 'workflow' | 'other';

/** 0 nothing, 1 read, 2 edit, 3 run programs, 4 act outside. */
export type Privilege = 0 | 1 | 2 | 3 | 4;

export interface Tool {
  name: string;
  kind: ToolKind;
  privilege: Privilege;
  description: string;
  /** What other hosts call it. */
  aliases: string[];
  /** Tools that listing this one also lists. */
  includes: string[];
}

const PRIVILEGES: Record<ToolKind, Privilege> = {
  bookkeeping: 0,
  workflow: 0,
  subagent: 0,
  read: 1,
  web: 1,
  skill: 1,
  edit: 2,
  shell: 3,
  other: 4,
};

/** `aliases` are the names that models commonly use. Each host's own names are in its descriptor. */
type ToolRow = [name: string, description: string, aliases?: string, includes?: string];

const TABLE: Record<ToolKind, ToolRow[]> = {
  read: [
    ['Read', 'Read a file', 'read_file view_file', 'Grep Glob LS LSP'],
    ['Grep', 'Search in files', 'grep_search search_files'],
    ['Glob', 'Find files by name', 'find_files file_search'],
    ['LS', 'List a folder', 'list_dir list_directory'],
    ['LSP', 'Ask a language server'],
  ],
  edit: [
    [
      'Edit',
      'Change part of a file',
      'edit_file patch_file str_replace edit_line edit_block',
      'MultiEdit NotebookEdit Patch',
    ],
    ['MultiEdit', 'Change several parts of a file', 'multi_edit', 'Edit Patch'],
    ['NotebookEdit', 'Change a notebook cell'],
    ['Write', 'Create or replace a file', 'write_file create_file', 'Edit MultiEdit NotebookEdit Patch'],
    ['Patch', 'Apply a patch to files', '', 'Edit MultiEdit Write'],
  ],
  shell: [
    ['Bash', 'Run a shell command', 'run_command', 'Monitor'],
    ['Monitor', 'Run a shell command and follow its output'],
  ],
  web: [
    ['WebFetch', 'Read a web page', 'web_fetch'],
    ['WebSearch', 'Search the web'],
  ],
  skill: [['Skill', 'Use any skill']],
  subagent: [
    ['Agent', 'Start a subagent'],
    ['Workflow', 'Start scripted subagents'],
  ],
  bookkeeping: [
    ['ToolSearch', 'Look up a tool'],
    ['TodoWrite', 'Keep a to-do list'],
    ['AskUserQuestion', 'Ask the user'],
    ['EnterPlanMode', 'Begin planning'],
    ['ExitPlanMode', 'Present a plan'],
    ['TaskOutput', 'Read or await a background task'],
    ['TaskStop', 'Stop a background task'],
    ['ListAgents', 'List subagents'],
    ['SendMessage', 'Write to a subagent'],
    ['ReportFindings', 'Report findings to the user'],
    ['ScheduleWakeup', 'Wait, then go on'],
  ],
  workflow: [],
  other: [
    ['PowerShell', 'Run a PowerShell command, which the shell guard cannot read'],
    ['RemoteAgent', 'Start a subagent on another machine, where no hook sees its calls'],
    ['EnterWorktree', 'Create and enter a git worktree'],
    ['ExitWorktree', 'Leave a git worktree'],
    ['CronCreate', 'Schedule a prompt'],
    ['CronDelete', 'Remove a scheduled prompt'],
    ['CronList', 'List scheduled prompts'],
  ],
};

const splitNames = (names?: string): string[] => (names ? names.split(' ') : []);

const BY_OWN_NAME = new Map<string, Tool>();
for (const kind of Object.keys(TABLE) as ToolKind[]) {
  for (const [name, description, aliases, includes] of TABLE[kind]) {
    const privilege = PRIVILEGES[kind];
    BY_OWN_NAME.set(name, {
      name,
      kind,
      privilege,
      description,
      aliases: splitNames(aliases),
      includes: splitNames(includes),
    });
  }
}
for (const { toolNames } of HOST_PROFILES) {
  for (const name in toolNames) {
    const aliases = BY_OWN_NAME.get(name)?.aliases;
    for (const alias of toolNames[name] ?? []) if (!aliases?.includes(alias)) aliases?.push(alias);
  }
}

export const TOOLS: readonly Tool[] = [...BY_OWN_NAME.values()];

/** Made on first use, since most calls already name their tool as the registry does. */
let byFoldedName: Map<string, Tool> | undefined;

/** The registry's entry for a name in any case or host's spelling. Every `statewright_*` is a workflow tool. */
export function findTool(name: string): Tool | undefined {
  const tool = BY_OWN_NAME.get(name);
  if (tool) return tool;
  const folded = name.toLowerCase();
  byFoldedName ??= new Map(
    TOOLS.flatMap((one) => [one.name, ...one.aliases].map((alias) => [alias.toLowerCase(), one] as const)),
  );
  if (!folded.startsWith('statewright_')) return byFoldedName.get(folded);
  return {
    name: folded,
    kind: 'workflow',
    privilege: 0,
    description: 'A workflow tool',
    aliases: [],
    includes: [],
  };
}
