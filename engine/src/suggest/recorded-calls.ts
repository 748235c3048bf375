import type { Workflow } from '../language/workflow.ts';
import type { Outcome, Refusal } from '../run/outcomes.ts';
import type { Run, VisitCounters } from '../run/run.ts';
import { start, step } from '../run/step.ts';
import { addToTally } from '../run/tally.ts';
import type { RecordedStep } from '../simulate/what-if.ts';
import { judgeAgain, locateCall, type CallInContext } from './allow-call.ts';

export interface RecordedRun {
  /** The version that it ran under. */
  workflow: Workflow;
  steps: readonly RecordedStep[];
}

export interface RecordedCall extends CallInContext {
  /** Its place among the run's steps. */
  index: number;
}

/** Also the refusal that observe mode waived. */
export function getRefusal(outcome: Outcome): Refusal | undefined {
  if (outcome.verdict === 'deny' || outcome.verdict === 'refused') return outcome;
  return outcome.verdict === 'allow' ? outcome.observed : undefined;
}

/** Every call of a run, with where the run stood. */
export function listRecordedCalls({ workflow, steps }: RecordedRun): RecordedCall[] {
  const calls: RecordedCall[] = [];
  // A refused call is not counted, but allowing three calls past a limit takes a limit that is three higher.
  const pastLimit = new Map<number, Pick<VisitCounters, 'calls' | 'files'>>();
  let run: Run | undefined;
  for (const [index, { input, outcome }] of steps.entries()) {
    if (run && input.type === 'action') {
      const call = locateCall(workflow, run, input);
      const { frame } = call.position;
      const past = pastLimit.get(frame.counters.visit) ?? { calls: 0, files: [] };
      const files = addToTally(
        frame.counters.files,
        past.files.map(([path]) => path),
      );
      const counters = { ...frame.counters, calls: frame.counters.calls + past.calls, files };
      calls.push({ ...call, position: { ...call.position, frame: { ...frame, counters } }, index });
      const rule = outcome.verdict === 'deny' && outcome.rule;
      if (rule === 'max_iterations') pastLimit.set(counters.visit, { ...past, calls: past.calls + 1 });
      if (rule === 'max_files_per_state')
        pastLimit.set(counters.visit, {
          ...past,
          files: addToTally(past.files, judgeAgain(workflow, call)?.files ?? []),
        });
    }
    run = input.type === 'start' ? start(workflow, input).run : run && step(workflow, run, input).run;
  }
  return calls;
}
