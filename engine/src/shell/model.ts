/**
 * What the guard knows about commands and programs. These types refer to each other: a command holds the
 * table entry of its program, and that entry describes the command through a `ProgramAnalyzer`.
 */
import type { ProjectCommands } from '../calls/project-commands.ts';
import type { OptionSyntax, ParsedArguments } from './arguments.ts';
import type { CheckTool } from './checks/tools.ts';
import type { CommandEffect, EffectKind } from './effects.ts';
import type { ShellScope } from './scope.ts';

/** What a command does to a path. Where the path lies decides which shell level that needs. */
export interface FileOperation {
  /** `drop` removes what git can bring back; `alter` is a change by a tool, such as a formatter. */
  kind: 'write' | 'create' | 'folder' | 'alter' | 'drop' | 'remove' | 'move';
  path: string;
  /** The destination of a `move`. */
  to?: string;
  /** A redirect does it, rather than the program. */
  redirect?: boolean;
}

/** A command in the one form that all of its spellings share. */
export interface NormalCommand {
  program: string;
  tool: CheckTool | undefined;
  /** Subcommands, task names and paths, in order. */
  operands: string[];
  /** As `name` or `name=value`, without the cosmetic ones. */
  options: string[];
  cwd: string;
  /** What it is for, as far as its words say. */
  purpose: 'tests' | 'checks' | undefined;
}

/** One program with its arguments, and all that can be known of it without a policy or a project folder. */
export interface SimpleCommand {
  /** After expansion and quote removal. Parts that are only known at run time are marked: see words.ts. */
  words: string[];
  /** As it was typed, for refusals; empty for a command that is only redirects. */
  written: string;
  /** The program's bare name, its subcommands and their arguments: `git push x` for `/bin/git -C a push x`. */
  canonical: string[];
  /** `NAME=value` for each variable set in front. */
  variables: string[];
  cwd: string;
  /** Where it runs if a `cd` before it failed. */
  fallbackCwd: string | undefined;
  /** Marks from `POSITION`, outermost first; empty when its exit status is the line's. */
  position: string;
  /** It reads the output of another command through a pipe. */
  piped: boolean;
  /** Text given on standard input by a here-document or here-string. */
  input: string | undefined;
  /** The table entry of its program, or of the innermost subcommand that it names. */
  program: Program | undefined;
  effects: CommandEffect[];
  fileOperations: FileOperation[];
  /** Files that it reads by redirection. */
  inputFiles: string[];
  /** Folders whose whole content it reads. */
  searchedFolders: string[];
  dumpsEnvironment: boolean;
  /** The commands that it starts, as `timeout 5 make` starts `make`. */
  inner: SimpleCommand[];
  /** Kept by `normalizeCommand`. */
  normal: NormalCommand | undefined;
  /** The script of the project's task that it runs, where the project says what that is. */
  task?: { commands: SimpleCommand[]; onlyChecks: boolean };
}

/** A whole command line, as the simple commands that it may run. */
export interface ParsedCommand {
  text: string;
  commands: SimpleCommand[];
  /** After a syntax error, `commands` holds the part that could be parsed. */
  problem?: { rule: 'shell' | 'limit'; why: string };
}

/** What an option does: it has an effect, or it does something to its value or to the operands. */
export type OptionRule =
  | EffectKind
  | 'writes value'
  | 'runs value'
  | 'enters value'
  | 'writes operands'
  | 'formats operands'
  | 'searches operands'
  | 'dumps environment';

/** What is known of a program or a subcommand. Each key of its tables lists names, separated by spaces. */
export interface ProgramSpec extends OptionSyntax {
  /** Its effect with no options. Listing a `read` program in `allowed_commands` does not allow its writing options. */
  does?: EffectKind;
  options?: Record<string, OptionRule>;
  /** Options that replace `does` and `operands` with something milder, such as `--check`. */
  unless?: Record<string, EffectKind>;
  /** What it does to each operand, or the effect of having any. */
  operands?: Exclude<FileOperation['kind'], 'move'> | 'ref' | 'edit' | 'run';
  subcommands?: ProgramTable;
  /** For a subcommand that is not listed; by default `run`. */
  otherwise?: Program;
  /** With no subcommand; by default `read`. */
  bare?: Program;
  /**
   * A `shell` program only controls the shell or another command, and a `filter` works on a pipe. Neither needs an
   * entry in `allowed_commands`. A `patch` may be judged later, when the host sends it again as an edit.
   */
  role?: 'shell' | 'filter' | 'patch';
  /** It runs one command on the same files, and passes on that command's output and exit status. */
  transparent?: boolean;
  /** It hands its options to a script, so even `--help` runs that script. */
  forwardsOptions?: true;
  /** Code for whatever the fields above cannot express. */
  inspect?(analyzer: ProgramAnalyzer, args: ParsedArguments): void;
}

/** A table entry. A program whose effect never depends on its arguments is given as that effect. */
export type Program = EffectKind | ProgramSpec;
export type ProgramTable = ReadonlyMap<string, Program>;

/** The shell that runs a command. With no `cwd`, a command or script runs in this shell itself, as under `eval`. */
export interface EnclosingShell {
  scope: ShellScope;
  project: ProjectCommands | undefined;
  /** What arrives on standard input, as far as it is known. */
  stdin: string;
  runCommand(words: string[], cwd: string | undefined): void;
  runScript(text: string, cwd: string | undefined, positional?: readonly string[]): void;
  assign(name: string, value: string): void;
  /** Counts work against the budget of the whole line, and throws when that is used up. */
  spend(work: number): void;
}

/** How a table entry records what one command does. Nothing is executed: "run" means "analyze as an inner command". */
export interface ProgramAnalyzer {
  readonly command: SimpleCommand;
  readonly shell: EnclosingShell;
  /** `says` and `instead` replace the effect's own wording in a refusal. */
  addEffect(kind: EffectKind, says?: string, instead?: string): void;
  addFileOperation(kind: FileOperation['kind'], word: string, to?: string): void;
  /** Records folders whose whole content is read; with none, the current one. */
  addSearch(folders: readonly string[]): void;
  markEnvironmentDump(): void;
  /** Assumes the worst of a word that is only known at run time, since it could be any option. */
  assumeHiddenOption(kind?: EffectKind): void;
  isKnownProgram(name: string): boolean;
  toPath(word: string): string;
  /** Changes where relative paths lead, as `git -C` does. */
  enterFolder(folder: string): void;
  /** Runs a command as a new process. */
  runCommand(words: readonly string[]): void;
  /** Runs a command named by its package, as in `npx prettier@3`. */
  runPackage(args: ParsedArguments): void;
  /** Runs shell text in a new shell. */
  runScript(text: string, positional?: readonly string[]): void;
  /** Runs a configured command, such as a pager, to which its caller adds file names. */
  runConfiguredCommand(text: string): void;
  /** Applies a table entry to the words that are left for it. */
  applyProgram(program: Program, words: readonly string[]): void;
}
