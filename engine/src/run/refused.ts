import type { RefusalRule } from './outcomes.ts';

/** Thrown to leave a step with nothing changed. It is no Error, since a stack trace costs more than the step. */
export class Refused {
  readonly rule: RefusalRule;
  readonly why: string;
  /** Whether to add what is allowed now and which events lead on. */
  readonly advise: boolean;

  constructor(rule: RefusalRule, why: string, advise = true) {
    this.rule = rule;
    this.why = why;
    this.advise = advise;
  }
}
