import { formatAdvice, formatBriefing, type RunSnapshot } from '@statewright/engine/internal';
import type { ChatMessage } from '../model/model.ts';
import { formatValue } from '../text.ts';
import type { FileListing } from '../workdir/operations.ts';
import { listEvents } from './offered-tools.ts';

const LISTED_COMMANDS = 6;

/** Programs that only make sense in a project with certain files. */
const ECOSYSTEMS: [program: RegExp, file: RegExp][] = [
  [/^(pytest|python3?)$/, /\.py$/],
  [/^uv$/, /^uv\.lock$/],
  [/^poetry$/, /^poetry\.lock$/],
  [/^npm$/, /^package\.json$/],
  [/^node$/, /\.[cm]?js$/],
  [/^pnpm$/, /^pnpm-lock/],
  [/^yarn$/, /^yarn\.lock$/],
  [/^bun$/, /^bun\.lock/],
  [/^npx$/, /^(vitest?|jest)\.config/],
  [/^deno$/, /^deno\.json/],
  [/^cargo$/, /^Cargo\.toml$/],
  [/^go$/, /^go\.mod$/],
  [/^(mvn|\.\/mvnw)$/, /^pom\.xml$/],
  [/^(gradle|\.\/gradlew)$/, /\.gradle/],
  [/^dotnet$/, /\.(sln|csproj)$/],
  [/^bundle$/, /^Gemfile$/],
  [/^make$/, /^Makefile$/],
];

/** Given a long list, a small model runs the first entry, so only the commands that suit the project's files are named. */
function selectProjectCommands(commands: string[], files: string[]): string[] {
  const suits = (command: string): boolean => {
    const sign = ECOSYSTEMS.find(([program]) => program.test(command.split(' ')[0] ?? ''))?.[1];
    return !sign || files.some((file) => sign.test(file));
  };
  const fitting = commands.length > LISTED_COMMANDS ? commands.filter(suits) : [];
  return fitting.length > 0 ? fitting : commands;
}

/** The snapshot for this model's prompt. It leaves out what concerns other hosts, and hides the targets from an isolated state. */
function tailorSnapshot(view: RunSnapshot, tools: string[], files: string[]): RunSnapshot {
  return {
    ...view,
    allowed_tools: tools,
    disallowed_tools: [],
    shell: tools.includes('Bash') ? view.shell : 'any',
    allowed_commands: tools.includes('Bash') ? selectProjectCommands(view.allowed_commands, files) : [],
    checks: view.checks?.map((check) =>
      check.bound ? check : { ...check, commands: selectProjectCommands(check.commands, files) },
    ),
    transitions: view.reads
      ? listEvents(view).map((event) => ({ event, target: 'what follows' }))
      : view.transitions,
    direct_execution: undefined,
    fork: undefined,
  };
}

export const describeStateEntry = ({ state, instructions }: RunSnapshot): string =>
  `You are now in the state "${state}". ${instructions ?? ''}`.trim();

export interface StatePrompt {
  /** The start of every request. With `reads` it holds nothing but the state's own text and those fields. */
  opening: ChatMessage[];
  /** What may be done instead of a refused call, or of a refused transition. */
  suggestNextStep(withTools: boolean): string;
}

export function buildPrompt(
  view: RunSnapshot,
  tools: string[],
  task: string | undefined,
  { files, complete }: FileListing,
): StatePrompt {
  const own = tailorSnapshot(view, tools, files);
  const known = new Map([...(task ? [['task', task] as const] : []), ...Object.entries(view.context)]);
  const fields = (view.reads ?? [...known.keys()]).filter((name) => known.get(name) != null);
  const given = fields.map((name) => `${name}: ${formatValue(known.get(name))}`);
  if (!view.reads && task && known.get('task') !== task) given.push(task);
  if (!view.reads && tools.includes('Read') && files.length > 0)
    given.push(`Files: ${files.join(', ')}${complete ? '' : ', …'}`);
  return {
    opening: [
      { role: 'system', content: `You work by calling tools, one at a time.\n${formatBriefing(own)}` },
      { role: 'user', content: given.join('\n\n') || 'Begin.' },
    ],
    // The commands are already cut to those that suit, and this model has no tool that lists the rest.
    suggestNextStep: (withTools) => formatAdvice(own, withTools, Infinity),
  };
}
