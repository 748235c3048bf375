import type { StepEntry, WorkflowStats } from '@statewright/api';
import { getRefusal, isFinished } from '@statewright/engine/internal';
import { entryTable, runTable, type EntryRecord, type RunRecord } from '../runs/tables.ts';
import type { Condition, Store } from '../store/index.ts';

const RUNS_COVERED = 200;
const SILENT_MS = 3600_000;

function groupBySize<T>(items: T[], keyOf: (item: T) => string): [T, ...T[]][] {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return [...groups.values()].sort((a, b) => b.length - a.length);
}

/** What the statistics need of an entry. The rest may be large. */
type CountedStep = Pick<StepEntry & EntryRecord, 'run' | 'at' | 'state' | 'outcome' | 'events'>;

function countRefusals(steps: CountedStep[]): WorkflowStats['refusals'] {
  const refusals = steps.flatMap(({ state, outcome }) => {
    const refusal = getRefusal(outcome);
    return refusal ? [{ state, rule: refusal.rule, example: refusal.reason }] : [];
  });
  return groupBySize(refusals, ({ state, rule }) => `${rule} ${state}`).map((group) => ({
    ...group[0],
    count: group.length,
  }));
}

/** A stay lasts until its run next enters any state. */
function listVisits(steps: CountedStep[]) {
  const entered = steps.flatMap(({ run, at, events }) =>
    events.flatMap((event) =>
      event.type === 'entered' ? [{ run, state: event.state, at: Date.parse(at) }] : [],
    ),
  );
  return entered.map(({ run, state, at }, index) => {
    const next = entered[index + 1];
    return { state, ms: next?.run === run ? Math.max(0, next.at - at) : undefined };
  });
}

const median = (numbers: number[]): number =>
  numbers.sort((a, b) => a - b)[Math.floor(numbers.length / 2)] ?? 0;

const isStalled = ({ run, updated_at }: RunRecord): boolean =>
  run.status === 'paused' ||
  run.status === 'abandoned' ||
  (!isFinished(run) && Date.now() - Date.parse(updated_at) > SILENT_MS);

export async function computeWorkflowStats(store: Store, workflow: string): Promise<WorkflowStats> {
  const runs = await store.find(runTable, {
    where: [['workflow', '=', workflow]],
    sort: '-id',
    limit: RUNS_COVERED,
  });
  const steps: CountedStep[] = [];
  const notable: Condition[] = [
    ['notable', '=', workflow],
    ['id', '>', runs.at(-1)?.id],
  ];
  for await (const page of store.readLog(entryTable, notable))
    for (const { run, at, state, outcome, events } of page.filter((entry) => entry.kind === 'step'))
      steps.push({ run, at, state, outcome, events });
  return {
    runs: runs.length,
    statuses: groupBySize(runs, ({ run }) => run.status).map((group) => ({
      status: group[0].run.status,
      count: group.length,
    })),
    refusals: countRefusals(steps),
    states: groupBySize(listVisits(steps), ({ state }) => state).map((visits) => ({
      state: visits[0].state,
      visits: visits.length,
      left: visits.filter(({ ms }) => ms !== undefined).length,
      median_ms: median(visits.flatMap(({ ms }) => ms ?? [])),
      stalled: runs.filter((record) => record.state === visits[0].state && isStalled(record)).length,
    })),
  };
}
