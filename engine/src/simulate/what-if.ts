import type { Action } from '../calls/types.ts';
import type { Workflow } from '../language/workflow.ts';
import type { Input, StartInput } from '../run/inputs.ts';
import type { Outcome } from '../run/outcomes.ts';
import { getPosition } from '../run/position.ts';
import type { Run } from '../run/run.ts';
import { start, step } from '../run/step.ts';

export interface RecordedStep {
  input: StartInput | Input;
  outcome: Outcome;
}

export interface OutcomeDifference {
  /** Its place among the entries. */
  index: number;
  /** Where the actor worked at that moment. */
  state: string;
  input: StartInput | Input;
  before: Outcome;
  after: Outcome;
}

export interface WhatIfReport {
  /** Calls whose verdict would be another. */
  changes: (OutcomeDifference & { action: Action })[];
  /** The first move that would go another way. What the agent would have done from there cannot be known. */
  diverged?: OutcomeDifference;
  /** How many calls were compared. */
  calls: number;
}

const getDestination = (outcome: Outcome): string | undefined =>
  outcome.verdict === 'moved' ? outcome.to : undefined;

/** Approvals are numbered as they arise, so a decision goes to whichever is pending now. */
const readdressDecision = (input: Input, run: Run): Input =>
  input.type === 'decision' && run.pending ? { ...input, approval: run.pending.number } : input;

/** Replays a recorded run, from its start entry on, against another workflow. */
export function replayWhatIf(workflow: Workflow, entries: readonly RecordedStep[]): WhatIfReport {
  const found: WhatIfReport = { changes: [], calls: 0 };
  let run: Run | undefined;
  for (const [index, { input, outcome: before }] of entries.entries()) {
    if (input.type === 'decision' && before.verdict === 'refused') continue;
    const next =
      input.type === 'start'
        ? start(workflow, input)
        : run && step(workflow, run, readdressDecision(input, run));
    if (!next) break;
    const after = next.outcome;
    const state = getPosition(workflow, run ?? next.run, input.actor).state.name;
    const difference = { index, state, input, before, after };
    const differs = before.verdict !== after.verdict;
    if (input.type === 'action') {
      found.calls++;
      if (differs) found.changes.push({ ...difference, action: input.action });
      // The log holds no decision on a call that only now needs one, so the replay goes on without waiting.
      if (differs && (after.verdict === 'pending' || before.verdict === 'pending')) continue;
    } else if (getDestination(before) !== getDestination(after) || (differs && input.type === 'transition'))
      return { ...found, diverged: difference };
    run = next.run;
  }
  return found;
}
