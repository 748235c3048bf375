// What a team's agents did in a period, from the runs' records alone.
import type { Insights, RunFilter, RunTotals } from '@statewright/api';
import { isFinished } from '@statewright/engine/internal';
import type { Store } from '../store/index.ts';
import { toRunConditions } from './search.ts';
import { runTable, type RunRecord } from './tables.ts';

const PAGE_SIZE = 100;
const MAX_RUNS = 10_000;

const NO_RUNS: RunTotals = {
  runs: 0,
  completed: 0,
  failed: 0,
  abandoned: 0,
  unfinished: 0,
  sent_back: 0,
  tests_weakened: 0,
  waited_seconds: 0,
};

function addRun(totals: RunTotals, { run, waitedMs = 0, waitingSince, testsWeakened }: RunRecord): void {
  totals.runs++;
  totals[isFinished(run) ? (run.status as 'completed' | 'failed' | 'abandoned') : 'unfinished']++;
  if (run.sentBack) totals.sent_back++;
  if (testsWeakened) totals.tests_weakened++;
  totals.waited_seconds += Math.round((waitedMs + (waitingSince ? Date.now() - waitingSince : 0)) / 1000);
}

/** Totals for each value of one field, the busiest first. */
function createGrouping<Label extends object>(
  getLabel: (record: RunRecord) => [key: string | null, label: Label],
) {
  const groups = new Map<string | null, Label & RunTotals>();
  return {
    add(record: RunRecord): void {
      const [key, label] = getLabel(record);
      const group = groups.get(key) ?? { ...label, ...NO_RUNS };
      groups.set(key, group);
      addRun(group, record);
    },
    list: () => [...groups.values()].sort((a, b) => b.runs - a.runs),
  };
}

export async function buildInsights(store: Store, filter: RunFilter): Promise<Insights> {
  const total = { ...NO_RUNS };
  const workflows = createGrouping(({ pin }) => [pin.name, { workflow: pin.name }]);
  const people = createGrouping(({ owner }) => [owner.id, { owner }]);
  const repositories = createGrouping((record) => {
    const repository = record.repository?.remote ?? null;
    return [repository, { repository }];
  });
  let cursor: string | undefined;
  do {
    const page = await store.page(runTable, toRunConditions(filter), { cursor, limit: PAGE_SIZE });
    for (const record of page.items) {
      addRun(total, record);
      for (const grouping of [workflows, people, repositories]) grouping.add(record);
    }
    cursor = page.next ?? undefined;
  } while (cursor && total.runs < MAX_RUNS);
  return {
    total,
    workflows: workflows.list(),
    people: people.list(),
    repositories: repositories.list(),
    complete: !cursor,
  };
}
