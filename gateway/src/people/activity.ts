import type { Logger } from 'pino';
import type { EventBus } from '../bus.ts';
import { isoTime } from '../ids.ts';
import type { Store } from '../store/index.ts';
import { activityTable, type ActivityRecord } from './tables.ts';

const SAVE_EVERY_MS = 60_000;

interface LastUse {
  used: number;
  hook?: { at: number; host: string; client?: string };
  saved: number;
}

/** When each key was last used. Exact while the gateway runs, and stored about once a minute. */
export class KeyActivity {
  readonly #seen = new Map<string, LastUse>();
  readonly #store: Store;
  readonly #bus: EventBus;
  readonly #log: Logger;

  constructor({ store, bus, log }: { store: Store; bus: EventBus; log: Logger }) {
    this.#store = store;
    this.#bus = bus;
    this.#log = log;
  }

  /** `host` and `client` are given when the use came from its hook. */
  recordUse(id: string, host?: string, client?: string): void {
    const now = Date.now();
    const seen = this.#seen.get(id) ?? { used: now, saved: 0 };
    const isNewHook = host !== undefined && (!seen.hook || now - seen.hook.at > SAVE_EVERY_MS);
    this.#seen.set(id, seen);
    seen.used = now;
    if (host !== undefined) seen.hook = { at: now, host, client };
    if (isNewHook) this.#bus.publish({ type: 'key', id });
    if (!isNewHook && now - seen.saved < SAVE_EVERY_MS) return;
    seen.saved = now;
    this.read(id)
      .then((activity) => this.#store.commit(activityTable.put(activity)))
      .catch((error: unknown) => this.#log.debug(error, "A key's last use was not stored"));
  }

  async read(id: string): Promise<ActivityRecord> {
    const stored = await this.#store.get(activityTable, id);
    const { used, hook } = this.#seen.get(id) ?? {};
    return {
      id,
      last_used_at: used ? isoTime(used) : (stored?.last_used_at ?? null),
      last_hook_at: hook ? isoTime(hook.at) : (stored?.last_hook_at ?? null),
      last_host: hook?.host ?? stored?.last_host ?? null,
      last_client: (hook ? hook.client : stored?.last_client) ?? null,
    };
  }
}
