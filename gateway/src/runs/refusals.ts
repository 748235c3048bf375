// Which refused calls a person can allow once. A refusal stays open until the call passes or the agent leaves the state.
import {
  getPosition,
  isEnforcing,
  type Input,
  type Outcome,
  type StartInput,
  type Workflow,
} from '@statewright/engine/internal';
import type { RefusedCall, RunRecord } from './tables.ts';

type LoadedRun = { record: RunRecord; workflow: Workflow };

const MAX_REFUSED_CALLS = 32;

const getVisit = ({ record, workflow }: LoadedRun, actor: string): number =>
  getPosition(workflow, record.run, actor).frame.counters.visit;

/** The record's list of refused calls after a step. `before` is the run before it. */
export function nextRefusedCalls(
  before: LoadedRun,
  input: StartInput | Input,
  outcome: Outcome,
): RefusedCall[] | undefined {
  const { refused, seq } = before.record;
  if (input.type !== 'action') return refused;
  const { actor, action } = input;
  // No grant overrides these two rules.
  if (outcome.verdict === 'deny' && outcome.rule !== 'unreadable' && outcome.rule !== 'proxy') {
    const call = { seq: seq + 1, hash: action.hash, actor, visit: getVisit(before, actor) };
    return [...(refused ?? []), call].slice(-MAX_REFUSED_CALLS);
  }
  const hasPassed = outcome.verdict === 'allow' && refused?.some(({ hash }) => hash === action.hash);
  return hasPassed ? refused?.filter(({ hash }) => hash !== action.hash) : refused;
}

export function listOpenRefusals(loaded: LoadedRun): (RefusedCall & { isAllowed: boolean })[] {
  const { run, refused = [] } = loaded.record;
  return refused
    .filter(({ actor, visit }) => isEnforcing(run) && visit === getVisit(loaded, actor))
    .map((call) => ({
      ...call,
      isAllowed: run.grants.some(
        ({ hash, visit, overrides }) => overrides && hash === call.hash && visit === call.visit,
      ),
    }));
}

/** A call that was refused several times is listed by its latest refusal. */
export function summarizeRefusals(loaded: LoadedRun): { allowable: number[]; allowed_once: number[] } {
  const latest = [...new Map(listOpenRefusals(loaded).map((call) => [call.hash, call])).values()];
  const listSeqs = (isAllowed: boolean) =>
    latest.filter((call) => call.isAllowed === isAllowed).map(({ seq }) => seq);
  return { allowable: listSeqs(false), allowed_once: listSeqs(true) };
}
