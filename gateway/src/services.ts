import type { Logger } from 'pino';
import { EventBus } from './bus.ts';
import type { Infrastructure } from './infrastructure.ts';
import type { Links } from './links.ts';
import { NamedLocks } from './locks.ts';
import { UpstreamRegistry } from './mcp/proxy/upstreams.ts';
import { Metrics } from './operations/metrics.ts';
import { KeyActivity } from './people/activity.ts';
import { Credentials } from './people/credentials.ts';
import { Handoffs } from './runner/handoffs.ts';
import { Jobs } from './runner/jobs.ts';
import { RunnerRegistry } from './runner/registry.ts';
import { Runs } from './runs/runs.ts';
import { createRedactor } from './masking/redactor.ts';
import { Sessions } from './sessions/sessions.ts';
import { Store, type PocketBaseAddress } from './store/index.ts';
import { Outbox } from './webhooks/outbox.ts';
import { WorkflowCatalog } from './workflows/catalog.ts';

export interface ServiceOptions {
  pocketbase: PocketBaseAddress;
  /** A bearer token with admin rights. */
  adminToken?: string;
}

export type Services = Readonly<ReturnType<typeof createServices>>;

/** Builds every long-lived part of the gateway. Request handlers receive the result; the parts themselves never do. */
export function createServices(
  { pocketbase, adminToken }: ServiceOptions,
  { log, links, closing }: { log: Logger; links: Links; closing: AbortSignal },
) {
  const store = new Store(pocketbase);
  const infrastructure: Infrastructure = {
    store,
    bus: new EventBus(log),
    links,
    locks: new NamedLocks(),
    log,
    metrics: new Metrics(),
    redact: createRedactor([adminToken, pocketbase.password].flatMap((secret) => secret || [])),
    closing,
  };
  const catalog = new WorkflowCatalog(store);
  const outbox = new Outbox(infrastructure);
  const runs = new Runs(infrastructure, catalog, (commit) => outbox.createDeliveries(commit));
  const runners = new RunnerRegistry();
  return {
    ...infrastructure,
    credentials: new Credentials(store, adminToken),
    activity: new KeyActivity(infrastructure),
    catalog,
    outbox,
    runs,
    sessions: new Sessions(store, runs),
    runners,
    jobs: new Jobs(infrastructure, runs, runners),
    handoffs: new Handoffs(infrastructure, runners),
    upstreams: new UpstreamRegistry(infrastructure),
  };
}
