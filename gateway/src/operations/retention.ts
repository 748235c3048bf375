import { Alarms } from '../alarms.ts';
import { approvalTable } from '../approvals/records.ts';
import { invitationTable, loginTable } from '../people/tables.ts';
import { diffTable } from '../runs/diffs.ts';
import { entryTable, fileTable, runTable } from '../runs/tables.ts';
import type { Services } from '../services.ts';
import { sessionTable } from '../sessions/sessions.ts';
import type { Condition, Table } from '../store/index.ts';
import { deliveryTable } from '../webhooks/tables.ts';
import { manifestTable } from '../receipts/manifests.ts';

const DAY_MS = 24 * 3600_000;
const SWEEP_EVERY_MS = 3600_000;
const DELIVERY_DAYS = 30;
/** Small, so that no verdict waits long behind a deletion. */
const DELETE_BATCH_SIZE = 100;

/** Removes what had outlived its use at `now`. With `days` at 0, runs are kept for ever. */
export async function removeExpiredData(
  { store, runs, closing }: Services,
  days: number,
  now: number,
): Promise<void> {
  async function* readPages<Doc extends { id: string }>(table: Table<Doc>, where: Condition[]) {
    for (let after: string | undefined; ;) {
      closing.throwIfAborted();
      const docs: Doc[] = await store.find(table, {
        where: [...where, ['id', '>', after]],
        limit: DELETE_BATCH_SIZE,
      });
      if (docs.length === 0) return;
      after = docs.at(-1)?.id;
      yield docs;
    }
  }
  async function removeMatching<Doc extends { id: string }>(
    table: Table<Doc>,
    ...where: Condition[]
  ): Promise<void> {
    for await (const docs of readPages(table, where))
      await store.commit(...docs.map(({ id }) => table.remove(id)));
  }

  await removeMatching(loginTable, ['expires', '<', now]);
  await removeMatching(invitationTable, ['expires', '<', now]);
  await removeMatching(deliveryTable, ['created', '<', now - DELIVERY_DAYS * DAY_MS]);
  if (days === 0) return;

  const cutoff = now - days * DAY_MS;
  for await (const old of readPages(runTable, [
    ['finished', '>', 0],
    ['finished', '<', cutoff],
  ]))
    for (const { id } of old)
      await runs.withRun(id, async () => {
        await removeMatching(entryTable, ['run', '=', id]);
        await removeMatching(approvalTable, ['run', '=', id]);
        await removeMatching(fileTable, ['run', '=', id]);
        await removeMatching(manifestTable, ['run', '=', id]);
        await removeMatching(diffTable, ['run', '=', id]);
        // Last, so that a sweep that is cut short finds the run again.
        await store.commit(runTable.remove(id)).finally(() => runs.forget(id));
      });

  for await (const idle of readPages(sessionTable, [['touched', '<', cutoff]]))
    for (const { id, run } of idle)
      if (!run || !(await store.get(runTable, run.id)))
        await removeMatching(sessionTable, ['id', '=', id], ['touched', '<', cutoff]);
}

/** Sweeps now and every hour. */
export function watchRetention(services: Services, days = 90): void {
  const alarms = new Alarms(services);
  async function work(): Promise<void> {
    await removeExpiredData(services, days, Date.now()).catch((error: unknown) => {
      if (!services.closing.aborted) services.log.warn(error, 'Old data could not be removed');
    });
    alarms.set('sweep', Date.now() + SWEEP_EVERY_MS, work);
  }
  alarms.set('sweep', 0, work);
}
