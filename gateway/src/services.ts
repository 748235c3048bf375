import type { Logger } from 'pino';
import { Bus } from './bus.ts';
import { Links } from './links.ts';
import { Locks } from './locks.ts';
import type { ToolSource } from './mcp/endpoint.ts';
import { KeyActivity } from './people/activity.ts';
import { Credentials } from './people/credentials.ts';
import { Handoffs } from './runner/handoffs.ts';
import { Jobs } from './runner/jobs.ts';
import { Roster } from './runner/roster.ts';
import { Runs } from './runs/runs.ts';
import { createRedactor, type Redactor } from './secrets.ts';
import { Sessions } from './sessions/sessions.ts';
import { Store, type PocketBaseAddress } from './store/index.ts';
import { Catalog } from './workflows/catalog.ts';

/** What every part of the gateway stands on. */
export interface Foundation {
  store: Store;
  bus: Bus;
  links: Links;
  locks: Locks;
  log: Logger;
  redact: Redactor;
  /** Aborts when the gateway begins to close. */
  closing: AbortSignal;
}

export interface ServiceOptions {
  pocketbase: PocketBaseAddress;
  /** A bearer token with admin rights. */
  adminToken?: string;
}

export type Services = ReturnType<typeof createServices>;

export function createServices(
  { pocketbase, adminToken }: ServiceOptions,
  log: Logger,
  closing: AbortSignal,
) {
  const store = new Store(pocketbase);
  const redact = createRedactor([adminToken, pocketbase.password]);
  const base: Foundation = {
    store,
    bus: new Bus(log),
    links: new Links(),
    locks: new Locks(),
    log,
    redact,
    closing,
  };
  const catalog = new Catalog(store);
  const runs = new Runs(base, catalog);
  const roster = new Roster();
  return {
    ...base,
    credentials: new Credentials(store, adminToken),
    activity: new KeyActivity(base),
    catalog,
    runs,
    sessions: new Sessions(store, runs),
    roster,
    jobs: new Jobs(base, runs, roster),
    handoffs: new Handoffs(base, roster),
    toolSources: [] as ToolSource[],
  };
}
