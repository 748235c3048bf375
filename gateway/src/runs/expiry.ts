// Ends the runs that their agents have left, where the workflow sets `meta.idle_timeout`.
import { Alarms } from '../alarms.ts';
import type { Services } from '../services.ts';
import type { LoadedRun } from './change.ts';
import { runTable } from './tables.ts';

const SWEEP_EVERY_MS = 10 * 60_000;
const PAGE_SIZE = 100;
const EXPIRED = 'It expired, since nobody was working in it.';

export const hasExpired = (loaded: LoadedRun | undefined): boolean => loaded?.record.reason === EXPIRED;

async function expireIfIdle({ runs }: Services, id: string, now: number): Promise<void> {
  await runs.withRun(id, async (loaded) => {
    const { record, workflow } = loaded;
    const timeout = workflow.meta.idle_timeout;
    // A run that waits for a person has not been left.
    if (timeout && record.run.status === 'active' && now - Date.parse(record.updated_at) >= timeout * 1000)
      await runs.step(loaded, { type: 'stop', by: 'Statewright', reason: EXPIRED });
  });
}

export async function expireIdleRuns(services: Services, now: number): Promise<void> {
  const { store, catalog, closing } = services;
  for (let after: string | undefined; ;) {
    closing.throwIfAborted();
    const records = await store.find(runTable, {
      where: [
        ['status', '=', 'active'],
        ['id', '>', after],
      ],
      limit: PAGE_SIZE,
    });
    if (records.length === 0) return;
    after = records.at(-1)?.id;
    for (const { id, pin, updated_at } of records) {
      const timeout = (await catalog.getCompiled(pin)).meta.idle_timeout;
      if (timeout && now - Date.parse(updated_at) >= timeout * 1000) await expireIfIdle(services, id, now);
    }
  }
}

export function watchIdleRuns(services: Services): void {
  const alarms = new Alarms(services);
  async function sweep(): Promise<void> {
    await expireIdleRuns(services, Date.now()).catch((error: unknown) => {
      if (!services.closing.aborted) services.log.warn(error, 'Idle runs could not be ended');
    });
    alarms.set('sweep', Date.now() + SWEEP_EVERY_MS, sweep);
  }
  alarms.set('sweep', Date.now() + SWEEP_EVERY_MS, sweep);
}
