// The one table of what a state may set for the work in it. The schema, the snapshot, the briefing, the capability
// surface and the editor's form are built from it, so a new row shows up in all of them.
import { z } from 'zod';
import { toCanonicalJson } from '../json.ts';
import { SHELL_LEVELS } from '../shell/types.ts';
import { formatCode, formatCount, formatList } from '../text.ts';

export const SURFACE_COLUMNS = [
  'tools',
  'shell',
  'commands',
  'paths',
  'limits',
  'environment',
  'model',
  'exits',
  'settings',
] as const;
export type SurfaceColumn = (typeof SURFACE_COLUMNS)[number];

/** Each section of the editor's form, with the surface column that its fields go to by default. */
const DEFAULT_COLUMNS = {
  Tools: 'tools',
  Commands: 'commands',
  Files: 'paths',
  Limits: 'limits',
  Environment: 'environment',
  Model: 'model',
} as const satisfies Record<string, SurfaceColumn>;
export type LimitSection = keyof typeof DEFAULT_COLUMNS;

interface LimitOptions<Value> {
  section: LimitSection;
  label: string;
  description: string;
  column?: SurfaceColumn;
  /** Its entries in the capability surface. By default that is the field's name and value. */
  surface?(value: Value): string[];
  /** Its part of the briefing's sentence "Limits: 20 tool calls and 3 files edited." */
  amount?(value: Value): string;
  /** A sentence of the briefing. Lists are cut after `maxItems`. */
  briefing?(value: Value, maxItems: number): string;
  /** The sentence also follows each refusal. */
  repeatOnRefusal?: true;
}

export type StateLimit = LimitOptions<unknown> & {
  schema: z.ZodType;
  valueType: string;
  column: SurfaceColumn;
};

const defineLimit = <Schema extends z.ZodType>(schema: Schema, options: LimitOptions<z.infer<Schema>>) => ({
  column: DEFAULT_COLUMNS[options.section],
  ...options,
  valueType: schema.type,
  schema: schema.nullish().describe(options.description),
});

const name = z.string().min(1);
const names = z.array(name);
const count = z.int().min(0);
const variables = z.record(name, z.string());
export const ladderRungSchema = z.looseObject({
  model: name,
  url: name.nullish().describe('The Ollama or OpenAI-compatible server that has it'),
});

const prefixEach =
  (prefix: string) =>
  (entries: string[]): string[] =>
    entries.map((entry) => `${prefix} ${entry}`);
const listAssignments = (values: Record<string, string>): string[] =>
  Object.entries(values).map((pair) => pair.join('='));
/** For a field whose effect the surface shows instead, such as the shell level that is in force. */
const shownByEffect = (): string[] => [];

export const listCommands = (commands: string[], conjunction: string, maxItems: number): string =>
  formatList(commands, conjunction, maxItems) +
  (commands.length > maxItems ? ' (the get_state tool lists them all)' : '');

export const STATE_LIMITS = {
  allowed_tools: defineLimit(names, {
    section: 'Tools',
    label: 'Allowed tools',
    description: 'Absent means all, [] means none; * is a wildcard',
    surface: shownByEffect,
  }),
  disallowed_tools: defineLimit(names, {
    section: 'Tools',
    label: 'Disallowed tools',
    description: 'Wins over allowed_tools',
    surface: prefixEach('not'),
  }),
  approve_tools: defineLimit(names, {
    section: 'Tools',
    label: 'Tools that need approval',
    description: 'Each call of these waits for a person',
    surface: prefixEach('each call approved:'),
    briefing: (tools) => (tools.length > 0 ? `A person approves each call of ${formatList(tools)}.` : ''),
  }),

  shell: defineLimit(z.enum(SHELL_LEVELS), {
    section: 'Commands',
    label: 'Shell level',
    description: 'What commands may do; by default it follows from the tools',
    surface: shownByEffect,
  }),
  allowed_commands: defineLimit(names, {
    section: 'Commands',
    label: 'Allowed commands',
    description: 'Whole-word prefixes, or globs with *, that each command must match',
    surface: (commands) => commands,
  }),
  extra_commands: defineLimit(names, {
    section: 'Commands',
    label: 'Extra commands',
    description: 'Commands that may run in addition to all that the state allows',
    surface: prefixEach('also'),
    briefing: (commands, maxItems) =>
      commands.length > 0
        ? `You may also run ${listCommands(commands.map(formatCode), 'and', maxItems)}.`
        : '',
    repeatOnRefusal: true,
  }),
  blocked_commands: defineLimit(names, {
    section: 'Commands',
    label: 'Blocked commands',
    description: 'Commands refused whatever else allows them',
    surface: prefixEach('not'),
    briefing: (commands, maxItems) =>
      commands.length > 0 ? `Never run ${listCommands(commands.map(formatCode), 'or', maxItems)}.` : '',
    repeatOnRefusal: true,
  }),
  allow_checks: defineLimit(z.boolean(), {
    section: 'Commands',
    label: 'Allow checks',
    description: 'Tests, builds, linters and type checkers run whatever the level and allowed_commands say',
    surface: (isOn) => (isOn ? ['tests, builds and linters'] : []),
    briefing: (isOn) => (isOn ? 'You may also run tests, builds, linters and type checkers.' : ''),
    repeatOnRefusal: true,
  }),
  allow_scripts: defineLimit(z.boolean(), {
    section: 'Commands',
    label: 'Allow scripts',
    description: 'As allow_checks, and also inline code, scripts and files in the temp folder',
    surface: (isOn) => (isOn ? ['tests, builds, inline code and scripts'] : []),
    briefing: (isOn) =>
      isOn
        ? 'You may also run tests, builds, linters, inline code and scripts; keep scratch files in the temp folder, or in a new script named like `repro.py`.'
        : '',
    repeatOnRefusal: true,
  }),
  push_after_checks: defineLimit(names, {
    section: 'Commands',
    label: 'Checks before a push',
    description: 'Checks that must pass on the current files before code is pushed, published or deployed',
    surface: (checks) => checks.map((check) => `push only after ${check}`),
    briefing: (checks) =>
      checks.length > 0 ? 'Push or publish only once the checks pass on the current files.' : '',
  }),
  approve_destruction: defineLimit(z.boolean(), {
    section: 'Commands',
    label: 'Approve destruction',
    description: 'A command waits for a person if it destroys what neither undo nor a build brings back',
    surface: (isOn) => (isOn ? ['lasting destruction approved'] : []),
    briefing: (isOn) => (isOn ? 'A person approves commands that destroy something for good.' : ''),
  }),
  allowed_commands_tool: defineLimit(name, {
    section: 'Commands',
    label: 'Another command tool',
    description: 'Another tool whose command argument is judged like Bash',
    column: 'shell',
    surface: (tool) => [`also through ${tool}`],
  }),
  intent: defineLimit(z.string(), {
    section: 'Commands',
    label: 'Intent',
    description: 'exploratory_read_only keeps the shell at the read level',
    surface: shownByEffect,
  }),

  allowed_paths: defineLimit(names, {
    section: 'Files',
    label: 'Allowed paths',
    description: 'Globs, from the project root, on what may be edited',
    surface: (globs) => (globs.length > 0 ? globs : ['none']),
    briefing: (globs) => `Edit only ${formatList(globs.map(formatCode)) || 'scratch files'}.`,
    repeatOnRefusal: true,
  }),
  blocked_paths: defineLimit(names, {
    section: 'Files',
    label: 'Blocked paths',
    description: 'Globs, from the project root, on what may not be edited',
    surface: prefixEach('not'),
    briefing: (globs) => (globs.length > 0 ? `Do not edit ${formatList(globs.map(formatCode), 'or')}.` : ''),
    repeatOnRefusal: true,
  }),
  writes_tests: defineLimit(z.boolean(), {
    section: 'Files',
    label: 'Writes tests',
    description:
      'Changing an existing test here needs no approval; by default true if allowed_paths are all tests',
  }),
  exempt_new_tests: defineLimit(z.boolean(), {
    section: 'Files',
    label: 'New tests are exempt',
    description:
      'A test file that the run added counts toward neither max_edit_lines nor max_files_per_state',
    column: 'limits',
    briefing: (isOn) => (isOn ? 'New test files do not count toward these limits.' : ''),
  }),

  max_iterations: defineLimit(count, {
    section: 'Limits',
    label: 'Tool calls',
    description: 'Tool calls before the agent must transition',
    amount: (calls) => formatCount(calls, 'tool call'),
  }),
  max_edit_lines: defineLimit(count, {
    section: 'Files',
    label: 'Lines per edit',
    description: 'Lines that one call may add or remove',
    column: 'limits',
    amount: (lines) => `${formatCount(lines, 'line')} an edit`,
  }),
  max_files_per_state: defineLimit(count, {
    section: 'Files',
    label: 'Files edited',
    description: 'Distinct files that may be edited',
    column: 'limits',
    amount: (files) => `${formatCount(files, 'file')} edited`,
  }),
  context_budget_bytes: defineLimit(z.int().min(1), {
    section: 'Limits',
    label: 'Output budget in bytes',
    description: 'Warn from 90% of this much tool output',
  }),
  max_visits: defineLimit(z.int().min(1), {
    section: 'Limits',
    label: 'Visits',
    description: 'How often the state may be entered',
  }),
  on_max_visits: defineLimit(name, {
    section: 'Limits',
    label: 'After the last visit',
    description: 'Where to go instead once max_visits is used up',
    column: 'exits',
    surface: (state) => [`past max_visits → ${state}`],
  }),

  blocked_env: defineLimit(names, {
    section: 'Environment',
    label: 'Hidden variables',
    description: 'Variables hidden from commands',
    surface: prefixEach('not'),
    briefing: (hidden) => (hidden.length > 0 ? `Commands cannot see ${formatList(hidden, 'or')}.` : ''),
  }),
  deny_env: defineLimit(names, {
    section: 'Environment',
    label: 'Hidden variables (deny_env)',
    description: 'Another name for blocked_env',
    surface: prefixEach('not'),
  }),
  env_overrides: defineLimit(variables, {
    section: 'Environment',
    label: 'Variables to set',
    description: 'Variables set for commands',
    surface: listAssignments,
  }),
  env: defineLimit(variables, {
    section: 'Environment',
    label: 'Variables to set (env)',
    description: 'Another name for env_overrides',
    surface: listAssignments,
  }),

  model: defineLimit(name, {
    section: 'Model',
    label: 'Model',
    description: 'The model for this state, where the host can switch',
    surface: shownByEffect,
  }),
  thinking_level: defineLimit(name, {
    section: 'Model',
    label: 'Thinking level',
    description: 'off, low, medium or high, where the host can switch',
  }),
  model_ladder: defineLimit(z.array(ladderRungSchema), {
    section: 'Model',
    label: 'Model ladder',
    description: 'Models that the runner tries in order on failure',
    surface: (rungs) => rungs.map(({ model, url }) => `then ${model}${url ? ` at ${url}` : ''}`),
  }),
  direct_execution: defineLimit(z.boolean(), {
    section: 'Model',
    label: 'Hand to the runner',
    description: 'Hand this state to the runner',
    surface: (isOn) => (isOn ? ['by the runner'] : []),
  }),
};

export type LimitField = keyof typeof STATE_LIMITS;
export type LimitValues = { readonly [Field in LimitField]?: unknown };

export const LIMIT_ROWS = Object.entries(STATE_LIMITS) as [LimitField, StateLimit][];

export const limitSchemas = Object.fromEntries(LIMIT_ROWS.map(([field, { schema }]) => [field, schema])) as {
  [Field in LimitField]: (typeof STATE_LIMITS)[Field]['schema'];
};

/** The limits that the agent is told about. */
export const BRIEFED_LIMITS = LIMIT_ROWS.filter(([, { amount, briefing }]) => amount ?? briefing);

/** What a state's limits add to one column of the capability surface. */
export const listSurfaceEntries = (state: LimitValues, column: SurfaceColumn): string[] =>
  LIMIT_ROWS.flatMap(([field, limit]) => {
    const value = state[field];
    if (value == null || limit.column !== column) return [];
    return limit.surface?.(value) ?? `${field} ${typeof value === 'string' ? value : toCanonicalJson(value)}`;
  });
