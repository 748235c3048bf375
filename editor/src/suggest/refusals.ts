import {
  allowCall,
  getRefusal,
  judgeAgain,
  listRecordedCalls,
  summarizeAction,
  type ChildDefinitions,
  type RecordedCall,
  type Refusal,
  type Workflow,
} from '@statewright/engine/internal';
import type { FetchedRun } from './recorded-runs.ts';

/** The calls or events of recent runs that read the same, were made in one state, and got the same verdict. */
export interface AttemptGroup {
  key: string;
  subject: string;
  state: string;
  refusal?: Refusal;
  /** The newest first. `call` is absent for an event. */
  attempts: { run: string; seq: number; call?: RecordedCall }[];
}

export function groupAttempts(runs: FetchedRun[]): AttemptGroup[] {
  const groups = new Map<string, AttemptGroup>();
  for (const run of runs) {
    const calls = new Map(listRecordedCalls(run).map((call) => [call.index, call]));
    for (const [index, { input, outcome, state, seq }] of run.steps.entries()) {
      const refusal = getRefusal(outcome);
      if (input.type !== 'action' && !refusal) continue;
      const subject =
        input.type === 'action' ? summarizeAction(input.action) : 'event' in input ? input.event : input.type;
      // A summary is cut short, and two long commands may differ only at their ends.
      const key = JSON.stringify([
        state,
        refusal?.rule,
        subject,
        input.type === 'action' && input.action.command,
      ]);
      const group = groups.get(key) ?? { key, subject, state, refusal, attempts: [] };
      group.attempts.push({ run: run.summary.id, seq, call: calls.get(index) });
      groups.set(key, group);
    }
  }
  return [...groups.values()].sort((a, b) => b.attempts.length - a.attempts.length);
}

export interface Proposal {
  workflow: Workflow;
  /** Chosen, but no change to one of this workflow's states allows them. */
  impossible: AttemptGroup[];
  /** Not chosen, but judged differently from now on. */
  alsoAllowed: AttemptGroup[];
  newlyRefused: AttemptGroup[];
}

/** The narrowest change that allows the `chosen` groups, and what it does to `all` the others. */
export function proposeChange(
  before: Workflow,
  children: ChildDefinitions,
  chosen: AttemptGroup[],
  all: AttemptGroup[],
): Proposal {
  let workflow = before;
  const impossible: AttemptGroup[] = [];
  for (const group of chosen) {
    const widened = group.attempts.reduce<Workflow | undefined>(
      (next, { call }) => next && call && allowCall(next, children, call, 'exact'),
      workflow,
    );
    if (widened) workflow = widened;
    else impossible.push(group);
  }

  const isChanged = (state: string) =>
    before.states.get(state)?.definition !== workflow.states.get(state)?.definition;
  const findChanged = (refusing: Workflow, allowing: Workflow) =>
    all.flatMap((group) => {
      if (chosen.includes(group) || !isChanged(group.state)) return [];
      const attempts = group.attempts.filter(
        ({ call }) => call && judgeAgain(refusing, call)?.refusal && !judgeAgain(allowing, call)?.refusal,
      );
      return attempts.length > 0 ? { ...group, attempts } : [];
    });
  return {
    workflow,
    impossible,
    alsoAllowed: findChanged(before, workflow),
    newlyRefused: findChanged(workflow, before),
  };
}
