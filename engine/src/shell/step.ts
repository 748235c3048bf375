import type { Effect, Kind } from './effects.ts';
import type { Program, Spec } from './programs/table.ts';
import { quote } from './words.ts';

/** What a command does to a path. How grave that is depends on where the path lies. */
export interface Touch {
  /** `drop` removes what git can bring back; `alter` is a change by a tool, such as a formatter. */
  how: 'write' | 'create' | 'folder' | 'alter' | 'drop' | 'remove' | 'move';
  path: string;
  /** Where a `move` leads. */
  to?: string;
  redirect?: boolean;
}

/** What can stand between a command's exit status and the line's. */
export const FORM = {
  then: ';',
  and: '&',
  or: 'o',
  piped: '|',
  negated: '!',
  background: 'b',
  substituted: '$',
  nested: '?',
  /** It is the value of a variable such as `PAGER`. */
  configured: '=',
} as const;

/** One simple command, with all that can be known of it without a policy or a place. */
export interface Step {
  words: string[];
  /** As it was typed, for refusals; empty for a step that is only redirects. */
  written: string;
  /** The program's bare name, its subcommands and their arguments: `git push x` for `/bin/git -C a push x`. */
  canonical: string[];
  /** `NAME=value` for each variable set in front. */
  variables: string[];
  cwd: string;
  /** Where it runs if a `cd` before it failed. */
  fallback: string | undefined;
  /** Marks from `FORM`, outermost first; empty when its exit status is the line's. */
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

export const roleOf = ({ program }: Step): Spec['role'] =>
  typeof program === 'object' ? program.role : undefined;

export const hasEffect = (step: Step, kind: Kind): boolean =>
  step.effects.some((effect) => effect.kind === kind);

export const isOpaque = (step: Step): boolean => hasEffect(step, 'opaque');

/** How a refusal refers to a step. */
export const subject = ({ written }: Step): string => (written === '' ? 'A redirect' : quote(written));

export function allSteps(steps: readonly Step[], found: Step[] = []): Step[] {
  for (const step of steps) {
    found.push(step);
    allSteps(step.inner, found);
  }
  return found;
}
