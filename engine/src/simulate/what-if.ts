import type { Action } from '../calls/types.ts';
import type { Workflow } from '../language/workflow.ts';
import type { Input, StartInput } from '../run/inputs.ts';
import type { Outcome } from '../run/outcomes.ts';
import { positionOf } from '../run/position.ts';
import type { Run } from '../run/run.ts';
import { start, step } from '../run/step.ts';

export interface Recorded {
  input: StartInput | Input;
  outcome: Outcome;
}

export interface Difference {
  /** Its place among the entries. */
  index: number;
  /** Where the actor worked at that moment. */
  state: string;
  input: StartInput | Input;
  before: Outcome;
  after: Outcome;
}

export interface WhatIf {
  /** Calls whose verdict would be another. */
  changes: (Difference & { action: Action })[];
  /** The first move that would go another way. What the agent would have done from there cannot be known. */
  diverged?: Difference;
  /** How many calls were compared. */
  calls: number;
}

const destination = (outcome: Outcome): string | undefined =>
  outcome.verdict === 'moved' ? outcome.to : undefined;

/** Approvals are numbered as they arise, so a decision goes to whichever is pending now. */
const addressed = (input: Input, run: Run): Input =>
  input.type === 'decision' && run.pending ? { ...input, approval: run.pending.number } : input;

/** Replays a recorded run, from its start entry on, against another workflow. */
export function whatIf(workflow: Workflow, entries: readonly Recorded[]): WhatIf {
  const found: WhatIf = { changes: [], calls: 0 };
  let run: Run | undefined;
  for (const [index, { input, outcome: before }] of entries.entries()) {
    if (input.type === 'decision' && before.verdict === 'refused') continue;
    const next =
      input.type === 'start' ? start(workflow, input) : run && step(workflow, run, addressed(input, run));
    if (!next) break;
    const after = next.outcome;
    const state = positionOf(workflow, run ?? next.run, input.actor).state.name;
    const difference = { index, state, input, before, after };
    const differs = before.verdict !== after.verdict;
    if (input.type === 'action') {
      found.calls++;
      if (differs) found.changes.push({ ...difference, action: input.action });
      // The log holds no decision on a call that only now needs one, so the replay goes on without waiting.
      if (differs && (after.verdict === 'pending' || before.verdict === 'pending')) continue;
    } else if (destination(before) !== destination(after) || (differs && input.type === 'transition'))
      return { ...found, diverged: difference };
    run = next.run;
  }
  return found;
}
