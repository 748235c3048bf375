import { buildCostReport, type CostReport, type ModelUsage } from '@statewright/engine/internal';
import type { Store } from '../store/index.ts';
import type { LoadedRun } from './change.ts';
import { entryTable, type EntryRecord } from './tables.ts';

function listModelUsage(entry: EntryRecord): ModelUsage[] {
  const calls = entry.kind === 'runner' ? entry.runner.filter(({ event }) => event === 'llm_response') : [];
  return calls.map(({ state = entry.state, workflow, prompt_tokens, completion_tokens }) => ({
    state,
    workflow,
    prompt_tokens,
    completion_tokens,
  }));
}

export async function buildRunReport(store: Store, { record, workflow }: LoadedRun): Promise<CostReport> {
  const entries = await store.all(entryTable, [['run', '=', record.id]]);
  return buildCostReport(
    workflow,
    entries.filter((entry) => entry.kind === 'step'),
    entries.flatMap(listModelUsage),
  );
}
