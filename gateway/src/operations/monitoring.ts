import { setTimeout as sleep } from 'node:timers/promises';
import { approvalTable } from '../approvals/records.ts';
import type { Handlers } from '../http/handlers.ts';
import type { Infrastructure } from '../infrastructure.ts';
import type { Condition } from '../store/index.ts';
import { VERSION } from '../version.ts';
import { createHealthCheck } from './health.ts';

/** Prometheus gives up on a scrape after ten seconds, and a store that hangs must still be reported. */
const SCRAPE_WAIT_MS = 5000;

const ifInTime = <T>(work: Promise<T>): Promise<T | undefined> =>
  Promise.race([work.catch(() => undefined), sleep(SCRAPE_WAIT_MS, undefined, { ref: false })]);

export function createMonitoringHandlers({ store, metrics }: Infrastructure) {
  const checkHealth = createHealthCheck(store);

  async function measureWaitingApprovals() {
    const pending: Condition[] = [['status', '=', 'pending']];
    const oldest = await store.first(approvalTable, pending);
    return {
      count: await store.count(approvalTable, pending),
      oldestSeconds: oldest ? (Date.now() - Date.parse(oldest.requested_at)) / 1000 : 0,
    };
  }

  return {
    'GET /health': async () => {
      await checkHealth();
      return { status: 'ok', version: VERSION };
    },

    'GET /metrics': async ({ reply }) => {
      const [isStoreUp = false, waiting] = await Promise.all([
        ifInTime(checkHealth().then(() => true)),
        ifInTime(measureWaitingApprovals()),
      ]);
      return reply.type(metrics.contentType).send(await metrics.render(isStoreUp, waiting));
    },
  } satisfies Partial<Handlers>;
}
