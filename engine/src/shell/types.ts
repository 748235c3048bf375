import type { PathLocation, Place } from '../calls/paths.ts';

export const SHELL_LEVELS = ['none', 'read', 'run', 'edit', 'any'] as const;
export type ShellLevel = (typeof SHELL_LEVELS)[number];

/** What a state says about commands. */
export interface ShellRules {
  level: ShellLevel;
  /** `allowed_commands`; empty when the state has none. */
  allowed: readonly string[];
  /** `extra_commands`: entries that allow a command without limiting the state to them. */
  extra?: readonly string[];
  blocked: readonly string[];
  blockedEnv: readonly string[];
  /** The state lets the agent read, so read-only commands need no `allowed_commands` entry. */
  mayRead: boolean;
  /** `allow_checks`: tests, builds, linters and type checkers run whatever the level and `allowed` say. */
  allowChecks?: boolean;
  /** `allow_scripts`: so do inline code, scripts and unknown programs. */
  allowScripts?: boolean;
}

/** One command that proves a check, with the flags that may be added to it. */
export interface CheckCommand {
  text: string;
  flags: readonly string[];
  /** Files or folders, relative to the checkout, that together hold every test file of its suite. */
  testPaths?: readonly string[];
}

/** What the run adds to a state's rules. The same `CheckCommand` objects come back on every call. */
export interface ShellContext {
  place: Place;
  /** The commands of every check in the run. Running one is no change. */
  checks: readonly CheckCommand[];
  /** Those that this state allows whatever its level and `allowed_commands` say. */
  granted: readonly CheckCommand[];
  /** Project paths that this run created, and may therefore remove. */
  created: readonly string[];
  /** Project paths that it may write or remove as scratch scripts. */
  scratchScripts?: readonly string[];
  /** The host asks again about a patch sent through the shell, as Codex does, so it need not be judged here. */
  patchFollows?: boolean;
}

export type ShellRule =
  'shell' | 'allowed_commands' | 'blocked_commands' | 'blocked_env' | 'protected' | 'limit';

/** `why` is a whole sentence that names the offending part. The caller adds what is allowed instead. */
export type ShellRefusal = { rule: ShellRule; why: string } | undefined;

/** `changes` and `files` hold for a refused command too, since observe mode or a person may let it run. */
export interface ShellRuling {
  refusal?: ShellRefusal;
  /** It might change project files. */
  changes: boolean;
  /** Files that it names and alters, for the path and file limits. A folder that it only creates is marked. */
  files: (PathLocation & { folder?: boolean })[];
  /** It alters files that cannot be told from its words, as in `touch "$f"` or `mv *.py lib`. */
  unnamedFiles: boolean;
  /** Apart from reading, it only tests, builds, lints or type-checks. */
  runsChecks?: true;
  /** It runs one of the state's `extra_commands`. */
  runsExtra?: true;
  /** Those checks include tests. */
  runsTests?: true;
  /** It is `statewright undo`, which every state allows. */
  isUndo?: true;
}

/** Where the outcome of a check can be read. */
export interface OutcomeSource {
  /**
   * The line's exit status is the check's `own`; or `shared` with others joined by `&&`, so that only success says
   * something; or `lost`, as behind a pipe; or lost but `printed` by an `echo $?`.
   */
  status: 'own' | 'shared' | 'printed' | 'lost';
  /**
   * A test runner's summary in the output `decides` where the status does not; or only `informs` of counts and failures;
   * or is `mixed` with that of other tests; or is `none` of this check's.
   */
  summary: 'decides' | 'informs' | 'mixed' | 'none';
  /** Other commands of the line may change files, on this side of the check. */
  changes?: 'before' | 'after';
}

/** How a command line relates to a check's command. */
export type CheckMatch =
  /** It runs the whole of that command, in this checkout. `signature` is equal for spellings of one command. */
  | ({ counts: true; checkout: string; signature: string } & OutcomeSource)
  /** It runs that command, or a narrowed one, in a form that proves nothing. */
  | { counts: false; why: string; /** The words match; only the form is wrong. */ exact: boolean };
