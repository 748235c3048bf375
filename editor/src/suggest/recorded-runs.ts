import type { RunSummary, StepEntry } from '@statewright/api';
import { compile, type ChildDefinitions, type RecordedRun } from '@statewright/engine/internal';
import { queryClient } from '../shell/query-client.ts';
import { api } from '../shell/session.svelte.ts';

export interface FetchedRun extends RecordedRun {
  summary: RunSummary;
  steps: StepEntry[];
  children: ChildDefinitions;
}

/** Reads a run's whole log and the version that it ran under. The result is cached until the run has more entries. */
export async function fetchRecordedRun(summary: RunSummary): Promise<FetchedRun> {
  const params = { id: summary.id };
  const readOnce = <T>(queryKey: unknown[], queryFn: () => Promise<T>) =>
    queryClient.fetchQuery({ queryKey, queryFn, staleTime: 'static', gcTime: 5 * 60_000 });
  const [version, entries] = await Promise.all([
    readOnce(['GET /api/runs/:id/definition', {}, summary.hash], async () => {
      const { definition, children } = await api.request('GET /api/runs/:id/definition', { params });
      return { workflow: compile(definition, children), children };
    }),
    readOnce(['GET /api/runs/:id/events', { params }, summary.seq], () =>
      api.all('GET /api/runs/:id/events', { params }),
    ),
  ]);
  return { ...version, summary, steps: entries.filter((entry) => entry.kind === 'step') };
}
