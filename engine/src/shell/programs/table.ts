import type { ParsedArguments } from '../arguments.ts';
import type { EffectKind } from '../effects.ts';
import type { Program, ProgramAnalyzer, ProgramSpec, ProgramTable } from '../model.ts';
import { splitWords } from '../words.ts';

export const defineTable = (rows: Record<string, Program>): ProgramTable =>
  new Map(
    Object.entries(rows).flatMap(([names, program]) => splitWords(names).map((name) => [name, program])),
  );

/** A program that is nothing but its subcommands. */
export const defineSubcommands = (rows: Record<string, Program>, rest: ProgramSpec = {}): ProgramSpec => ({
  subcommands: defineTable(rows),
  ...rest,
});

/** A tool that rewrites its operands unless told only to check them. */
export const defineFormatter = (checks: string, valued = ''): ProgramSpec => ({
  does: 'edit',
  operands: 'alter',
  unless: { [checks]: 'run' },
  valued,
});

/** A tool that only reports, unless told to fix its operands. */
export const defineLinter = (fixes: string, valued = ''): ProgramSpec => ({
  does: 'run',
  options: { [fixes]: 'formats operands' },
  valued,
});

/** A program that runs the command in its operands, after `skip` operands of its own. */
export const defineWrapper = (valued = '', rest: ProgramSpec = {}, skip = 0): ProgramSpec => ({
  valued,
  ordered: true,
  abbreviated: true,
  role: 'shell',
  transparent: true,
  inspect: (analyzer, args) => analyzer.runCommand(args.operands.slice(skip)),
  ...rest,
});

/** A tool that fetches or prepares an environment, then runs a command in it. */
export const defineLauncher = (valued = '', rest: ProgramSpec = {}): ProgramSpec => ({
  valued,
  ordered: true,
  does: 'run',
  transparent: true,
  inspect: (analyzer, args) => analyzer.runPackage(args),
  ...rest,
});

const PUBLISHING = /^(?:deploy|publish|release|push|upload|ship)(?:$|[A-Z:_-])|[:_-](?:deploy|publish|push)$/;
const NOT_PUBLISHING = /test|check|build|notes|dry|local|lint/i;
const EDITING =
  /(?:^|[:_-])(?:fix|fmt|format|prettier|write|update|upgrade|generate|gen|codegen|clean|install|migrate|bump|apply|rm)(?:$|[A-Z:_-])|(?:Apply|Format)$/;

/** A guess from the name of a project's own task. See tasks.ts for where its script is known. */
export function classifyTaskName(name: string): EffectKind {
  if (PUBLISHING.test(name) && !NOT_PUBLISHING.test(name)) return 'publish';
  return EDITING.test(name) && !/check|test|verify/i.test(name) ? 'edit' : 'run';
}

export function analyzeTasks(analyzer: ProgramAnalyzer, { operands }: ParsedArguments): void {
  for (const name of operands) if (!name.includes('=')) analyzer.addEffect(classifyTaskName(name));
}

/** A task runner whose operands are all task names. */
export const defineTaskRunner = (valued = '', rest: ProgramSpec = {}): ProgramSpec => ({
  does: 'run',
  valued,
  inspect: analyzeTasks,
  ...rest,
});
