import type { Logger } from 'pino';
import { EventBus } from './bus.ts';
import { Links } from './links.ts';
import { NamedLocks } from './locks.ts';
import type { ToolSource } from './mcp/endpoint.ts';
import { KeyActivity } from './people/activity.ts';
import { Credentials } from './people/credentials.ts';
import { Handoffs } from './runner/handoffs.ts';
import { Jobs } from './runner/jobs.ts';
import { RunnerRegistry } from './runner/registry.ts';
import { Runs } from './runs/runs.ts';
import { createRedactor, type Redactor } from './secrets.ts';
import { Sessions } from './sessions/sessions.ts';
import { Store, type PocketBaseAddress } from './store/index.ts';
import { WorkflowCatalog } from './workflows/catalog.ts';

/** What every part of the gateway stands on. */
export interface Infrastructure {
  store: Store;
  bus: EventBus;
  links: Links;
  locks: NamedLocks;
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
  const base: Infrastructure = {
    store,
    bus: new EventBus(log),
    links: new Links(),
    locks: new NamedLocks(),
    log,
    redact,
    closing,
  };
  const catalog = new WorkflowCatalog(store);
  const runs = new Runs(base, catalog);
  const runners = new RunnerRegistry();
  return {
    ...base,
    credentials: new Credentials(store, adminToken),
    activity: new KeyActivity(base),
    catalog,
    runs,
    sessions: new Sessions(store, runs),
    runners,
    jobs: new Jobs(base, runs, runners),
    handoffs: new Handoffs(base, runners),
    toolSources: [] as ToolSource[],
  };
}
