import type { Effect } from './effects.ts';
import type { Program } from './programs/table.ts';

/** What a command does to a path. How grave that is depends on where the path lies. */
export interface Touch {
  /** `drop` removes what git can bring back; `alter` is a change by a tool, such as a formatter. */
  how: 'write' | 'create' | 'folder' | 'alter' | 'drop' | 'remove' | 'move';
  path: string;
  /** Where a `move` leads. */
  to?: string;
  redirect?: boolean;
}

/** One simple command, with all that can be known of it without a policy or a place. */
export interface Step {
  words: string[];
  /** As it was typed, for refusals. */
  written: string;
  /** The program's bare name, its subcommands and their arguments: `git push x` for `/bin/git -C a push x`. */
  canonical: string[];
  /** `NAME=value` for each variable set in front. */
  variables: string[];
  cwd: string;
  /** Where it runs if a `cd` before it failed. */
  fallback: string | undefined;
  /** The operators between its exit status and the line's, outermost first; empty when they are the same. */
  form: string;
  piped: boolean;
  /** Text given on standard input by a here-document or here-string. */
  input: string | undefined;
  /** The last table entry that its words led to. */
  program: Program | undefined;
  effects: Effect[];
  touches: Touch[];
  /** Files that it reads by redirection. */
  sources: string[];
  /** Folders whose whole content it reads. */
  searches: string[];
  dumpsEnvironment: boolean;
  /** The commands that it runs in turn. */
  inner: Step[];
}

export interface ParsedCommand {
  text: string;
  steps: Step[];
  /** With a syntax error, `steps` holds what could be made out. */
  problem?: { rule: 'shell' | 'limit'; why: string };
}

export function allSteps(steps: readonly Step[], found: Step[] = []): Step[] {
  for (const step of steps) {
    found.push(step);
    allSteps(step.inner, found);
  }
  return found;
}
