// Which runs a key may drive.
import type { RunStatus } from '@statewright/engine/internal';
import { forbidden, notFound, quoted } from '../errors.ts';
import type { Principal } from '../people/credentials.ts';
import type { Services } from '../services.ts';
import type { Held } from './change.ts';
import { runTable, type RunRecord } from './tables.ts';

export const drives = ({ id }: Principal, { key, job }: RunRecord): boolean => key === id || job?.key === id;

/** Another key's run is as good as none. */
export function requireOwn(key: Principal, held: Held | undefined): Held {
  if (!held || !drives(key, held.record)) throw notFound('run with this id that this key drives');
  return held;
}

export function requirePin({ workflow }: Principal, name: string): void {
  if (workflow !== undefined && workflow !== name) {
    throw forbidden(`This key is pinned to the workflow ${quoted(workflow)}, and can load no other.`);
  }
}

/** The key's latest run of a workflow with this status. Runs in other projects do not count. */
export async function latestRun(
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
