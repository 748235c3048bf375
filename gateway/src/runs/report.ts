import {
  createRunCostCounter,
  type CostReport,
  type ModelUsage,
  type Workflow,
} from '@statewright/engine/internal';
import type { Store } from '../store/index.ts';

import { entryTable, selectEntries, type EntryRecord } from './tables.ts';

function listModelUsage(entry: EntryRecord): ModelUsage[] {
  const calls = entry.kind === 'runner' ? entry.runner.filter(({ event }) => event === 'llm_response') : [];
  return calls.map(({ state = entry.state, workflow, prompt_tokens, completion_tokens }) => ({
    state,
    workflow,
    prompt_tokens,
    completion_tokens,
  }));
}

/** Holds one page of the log at a time. It replays the run, so it belongs on a worker thread. */
export async function buildRunReport(store: Store, workflow: Workflow, runId: string): Promise<CostReport> {
  const counter = createRunCostCounter(workflow);
  const usage: ModelUsage[] = [];
  for await (const page of store.readLog(entryTable, selectEntries(runId)))
    for (const entry of page) {
      if (entry.kind === 'step') counter.add(entry.input);
      usage.push(...listModelUsage(entry));
    }
  return counter.buildReport(usage);
}
