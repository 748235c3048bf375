import type { Call } from '../call.ts';
import type { Kind } from '../effects.ts';
import type { Arguments, OptionSyntax } from '../options.ts';
import type { Touch } from '../step.ts';
import { splitWords } from '../words.ts';

/** What an option does: an effect, or something to its value or to the operands. */
export type Rule =
  | Kind
  | 'writes value'
  | 'runs value'
  | 'enters value'
  | 'writes operands'
  | 'formats operands'
  | 'searches operands'
  | 'dumps environment';

/** What is known of a program or a subcommand. Keys of its tables are lists of names. */
export interface Spec extends OptionSyntax {
  /** Its effect with no options. `read` declares a reader, whose graver uses no entry grants by accident. */
  does?: Kind;
  options?: Record<string, Rule>;
  /** Options that replace `does` and `operands` with something milder, such as `--check`. */
  unless?: Record<string, Kind>;
  /** What it does to each operand, or the effect of having any. */
  operands?: Exclude<Touch['how'], 'move'> | 'ref' | 'edit' | 'run';
  subcommands?: Table;
  /** For a subcommand that is not listed; by default `run`. */
  otherwise?: Program;
  /** With no subcommand; by default `read`. */
  bare?: Program;
  /** `shell` only steers the shell or another command; `filter` works on a pipe; a `patch` is judged apart. */
  role?: 'shell' | 'filter' | 'patch';
  /** For what a table cannot say. */
  inspect?(call: Call, args: Arguments): void;
}

export type Program = Kind | Spec;
export type Table = ReadonlyMap<string, Program>;

export const table = (rows: Record<string, Program>): Table =>
  new Map(
    Object.entries(rows).flatMap(([names, program]) => splitWords(names).map((name) => [name, program])),
  );

/** A program that is nothing but its subcommands. */
export const family = (rows: Record<string, Program>, rest: Spec = {}): Spec => ({
  subcommands: table(rows),
  ...rest,
});

/** A tool that rewrites its operands unless told only to check them. */
export const formatter = (checks: string, valued = ''): Spec => ({
  does: 'edit',
  operands: 'alter',
  unless: { [checks]: 'run' },
  valued,
});

/** A tool that only reports, until told to mend its operands. */
export const linter = (fixes: string, valued = ''): Spec => ({
  does: 'run',
  options: { [fixes]: 'formats operands' },
  valued,
});

/** A program that runs the command in its operands, after `skip` operands of its own. */
export const wrapper = (valued = '', rest: Spec = {}, skip = 0): Spec => ({
  valued,
  ordered: true,
  abbreviated: true,
  role: 'shell',
  inspect: (call, args) => call.run(args.operands.slice(skip)),
  ...rest,
});

/** A tool that fetches or prepares an environment, then runs a command in it. */
export const launcher = (valued = '', rest: Spec = {}): Spec => ({
  valued,
  ordered: true,
  does: 'run',
  inspect: (call, args) => call.launch(args),
  ...rest,
});

const PUBLISHING = /^(?:deploy|publish|release|push|upload|ship)(?:$|[A-Z:_-])|[:_-](?:deploy|publish|push)$/;
const NOT_PUBLISHING = /test|check|build|notes|dry|local|lint/i;
const EDITING =
  /(?:^|[:_-])(?:fix|fmt|format|prettier|write|update|upgrade|generate|gen|codegen|clean|install|migrate|bump|apply|rm)(?:$|[A-Z:_-])|(?:Apply|Format)$/;

/** A project's own task is known only by its name. */
export function taskKind(name: string): Kind {
  if (PUBLISHING.test(name) && !NOT_PUBLISHING.test(name)) return 'publish';
  return EDITING.test(name) && !/check|test|verify/i.test(name) ? 'edit' : 'run';
}

export function describeTasks(call: Call, { operands }: Arguments): void {
  for (const name of operands) if (!name.includes('=')) call.does(taskKind(name));
}

/** A task runner whose operands are all task names. */
export const tasks = (valued = '', rest: Spec = {}): Spec => ({
  does: 'run',
  valued,
  inspect: describeTasks,
  ...rest,
});
