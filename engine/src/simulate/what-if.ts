import type { Action } from '../calls/types.ts';
import type { Workflow } from '../language/workflow.ts';
import type { ActionInput, Input, StartInput } from '../run/inputs.ts';
import type { Outcome, RunEvent, StepResult } from '../run/outcomes.ts';
import { getPosition } from '../run/position.ts';
import type { Run } from '../run/run.ts';
import { start, step } from '../run/step.ts';

export interface RecordedStep {
  input: StartInput | Input;
  outcome: Outcome;
  events?: readonly RunEvent[];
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
  /** Commands that would still run, but whose changes would now break a rule. Absent if there is none. */
  brokenRules?: { index: number; state: string; rules: string[]; paths: string[] }[];
  /** The first move that would go another way. What the agent would have done from there cannot be known. */
  diverged?: OutcomeDifference;
  /** How many calls were compared. */
  calls: number;
}

const getDestination = (outcome: Outcome): string | undefined =>
  outcome.verdict === 'moved' ? outcome.to : undefined;

/** Approvals and questions are numbered as they arise, so a reply goes to whichever is open now. */
function readdressReply(input: Input, run: Run): Input {
  if (input.type === 'answer') return { ...input, question: undefined };
  return input.type === 'decision' && run.pending ? { ...input, approval: run.pending.number } : input;
}

/**
 * The run after a call whose verdict differs. The log cannot say what would have followed, so this is the run that
 * fits the rest of the log best.
 */
function continueAfterCall(
  workflow: Workflow,
  run: Run,
  input: ActionInput,
  before: Outcome,
  next: StepResult,
): Run {
  const { at, actor, call, action, trees } = input;
  const apply = (...inputs: Input[]): Run => inputs.reduce((last, one) => step(workflow, last, one).run, run);
  const after = next.outcome.verdict;
  // The call did run, so it is taken as approved. Its changes to files are then still the agent's.
  if (after === 'pending' && before.verdict === 'allow')
    return apply({ type: 'grant', at, actor, hash: action.hash }, input);
  // Later observations build on this one, so it is kept although the call is not.
  if (after === 'pending' || before.verdict === 'pending') return apply({ type: 'tree', at, actor, trees });
  // The call never ran. Left open, it would be blamed for every later change to a file.
  if (after === 'allow' && run.checkouts)
    return apply(input, { type: 'result', at, actor, call, status: 'done', trees: [] });
  return next.run;
}

const findBrokenRules = (events: readonly RunEvent[] = []) =>
  events.find((event) => event.type === 'rules_broken');

/** Replays a recorded run, from its start entry on, against another workflow. */
export function replayWhatIf(workflow: Workflow, entries: readonly RecordedStep[]): WhatIfReport {
  const found: WhatIfReport = { changes: [], calls: 0 };
  let run: Run | undefined;
  for (const [index, { input, outcome: before, events }] of entries.entries()) {
    if (input.type === 'decision' && before.verdict === 'refused') continue;
    const next =
      input.type === 'start'
        ? start(workflow, input)
        : run && step(workflow, run, readdressReply(input, run));
    if (!next) break;
    const after = next.outcome;
    const state = getPosition(workflow, run ?? next.run, input.actor).state.name;
    const difference = { index, state, input, before, after };
    const differs = before.verdict !== after.verdict;
    const broken = findBrokenRules(next.events);
    if (broken && broken.count > (findBrokenRules(events)?.count ?? 0))
      (found.brokenRules ??= []).push({ index, state, rules: broken.rules, paths: broken.paths });
    if (input.type === 'action') {
      found.calls++;
      if (differs && run) {
        found.changes.push({ ...difference, action: input.action });
        run = continueAfterCall(workflow, run, input, before, next);
        continue;
      }
    } else if (getDestination(before) !== getDestination(after) || (differs && input.type === 'transition'))
      return { ...found, diverged: difference };
    run = next.run;
  }
  return found;
}
