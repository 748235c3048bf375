// Which runs a key may drive.
import type { RunStatus } from '@statewright/engine/internal';
import { forbidden, notFound, quoteText } from '../errors.ts';
import type { Principal } from '../people/credentials.ts';
import type { Services } from '../services.ts';
import type { LoadedRun } from './change.ts';
import { runTable, type RunRecord } from './tables.ts';

export const isRunDriver = ({ id }: Principal, { key, job }: RunRecord): boolean =>
  key === id || job?.key === id;

/** Another key's run gets the same 404 as a missing one, so a key cannot learn which runs exist. */
export function requireOwnRun(key: Principal, loaded: LoadedRun | undefined): LoadedRun {
  if (!loaded || !isRunDriver(key, loaded.record)) throw notFound('run with this id that this key drives');
  return loaded;
}

export function requirePinnedWorkflow({ workflow }: Principal, name: string): void {
  if (workflow !== undefined && workflow !== name) {
    throw forbidden(`This key is pinned to the workflow ${quoteText(workflow)}, and can load no other.`);
  }
}

/** The key's latest run of a workflow with this status. Runs in other projects do not count. */
export async function findLatestRun(
  { store }: Services,
  key: Principal,
  workflow: string,
  status: RunStatus,
  project?: string,
) {
  const found = await store.find(runTable, {
    where: [
      ['status', '=', status],
      ['workflow', '=', workflow],
      ['key', '=', key.id],
    ],
    sort: '-id',
    limit: 100,
  });
  return found.find((record) => !project || !record.project || record.project === project);
}
