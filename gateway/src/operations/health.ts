import { randomBytes } from 'node:crypto';
import { Table, type Store } from '../store/index.ts';

const REUSE_MS = 1000;
/** A nearly full disk may still take a tiny write while it refuses a step. */
const PROBE_BYTES = 32 * 1024;

const healthTable = new Table<{ id: string; filler: string }>('health');

/** Returns a function that throws the cause if the store cannot write. Anyone may call it, so it writes once a second at most. */
export function createHealthCheck(store: Store): () => Promise<void> {
  let latest = Promise.resolve();
  let validUntil = 0;
  return () => {
    if (Date.now() < validUntil) return latest;
    validUntil = Infinity;
    // Random, since SQLite does not write pages that stay the same.
    const probe = healthTable.put({ id: 'probe', filler: randomBytes(PROBE_BYTES / 2).toString('hex') });
    latest = store.commit(probe).finally(() => (validUntil = Date.now() + REUSE_MS));
    return latest;
  };
}
