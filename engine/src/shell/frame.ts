import { LIMITS } from '../limits.ts';
import { Scope } from './scope.ts';
import type { Step } from './step.ts';
import { TOO_DEEP, TooComplex, type SyntaxNode } from './syntax.ts';

/** Functions, loops and variables can multiply a command's text. This bounds the total, in characters. */
const BUDGET = 16 * LIMITS.commandBytes;
const STEP_COST = 16;
/** One level of nesting is several nodes. */
const DEEPEST = 4 * LIMITS.nesting;

/** What is shared by the whole reading of one command line. */
export class Reading {
  syntaxError: string | undefined;
  /** Folders that are sure to exist, so that a `cd` to them does not fail. */
  readonly folders = new Set<string>();
  readonly #follow: (node: SyntaxNode, frame: Frame) => void;
  #spent = 0;
  #depth = 0;

  constructor(follow: (node: SyntaxNode, frame: Frame) => void) {
    this.#follow = follow;
  }

  readonly spend = (work: number): void => {
    this.#spent += work;
    if (this.#spent > BUDGET) throw new TooComplex('The command expands to too much to be judged.');
  };

  /** Whether so little has been read that following a loop word by word is cheap. */
  get isFresh(): boolean {
    return this.#spent < BUDGET / 16;
  }

  deeper(action: () => void): void {
    this.#descend();
    action();
    this.#depth--;
  }

  visit(node: SyntaxNode, frame: Frame): void {
    this.#descend();
    this.#follow(node, frame);
    this.#depth--;
  }

  #descend(): void {
    if (++this.#depth > DEEPEST) throw new TooComplex(TOO_DEEP);
    this.spend(1);
  }
}

/** The surroundings of a node. */
export interface Frame {
  reading: Reading;
  /** Where its commands are collected. */
  steps: Step[];
  scope: Scope;
  form: string;
  /** Whatever comes later in this shell runs only after this has. */
  sure: boolean;
  looping: boolean;
  stdin: string;
  piped: boolean;
}

export const visit = (node: SyntaxNode, frame: Frame): void => frame.reading.visit(node, frame);

/** Field by field, since spreading a frame costs more than all else that is done for a node. */
export const derive = (frame: Frame, changes: Partial<Omit<Frame, 'reading'>>): Frame => ({
  reading: frame.reading,
  steps: changes.steps ?? frame.steps,
  scope: changes.scope ?? frame.scope,
  form: changes.form ?? frame.form,
  sure: changes.sure ?? frame.sure,
  looping: changes.looping ?? frame.looping,
  stdin: changes.stdin ?? frame.stdin,
  piped: changes.piped ?? frame.piped,
});

export const within = (frame: Frame, form: string, sure = frame.sure): Frame =>
  derive(frame, { form: frame.form + form, sure });

export const subshell = (frame: Frame, form = ''): Frame =>
  derive(frame, { scope: new Scope(frame.scope), form: frame.form + form, sure: true });

export function addStep(
  { reading, steps, scope, form, piped }: Frame,
  words: string[],
  written: string,
): Step {
  reading.spend(STEP_COST + written.length + scope.cwd.length * words.length);
  const step: Step = {
    words,
    written,
    canonical: words,
    variables: [],
    cwd: scope.cwd,
    fallback: scope.fallback,
    form,
    piped,
    input: undefined,
    program: undefined,
    effects: [],
    touches: [],
    sources: [],
    searches: [],
    dumpsEnvironment: false,
    inner: [],
  };
  steps.push(step);
  return step;
}
