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
import { WorkerPool } from './workers/pool.ts';
import { WorkerThreads } from './workers/threads.ts';
import { WorkflowAnalyzer } from './workflows/analyzer.ts';
import { WorkflowCatalog } from './workflows/catalog.ts';

/** Less than the eight seconds for which a hook waits, so that the agent learns why it was refused. */
const STEP_DEADLINE_MS = 6000;
const ANALYSIS_DEADLINE_MS = 60_000;

export interface ServiceOptions {
  pocketbase: PocketBaseAddress;
  /** A bearer token with admin rights. */
  adminToken?: string;
  /** Replaces the deadlines for heavy work. */
  deadlineMs?: number;
}

export type Services = Readonly<ReturnType<typeof createServices>>;

/** Builds every long-lived part of the gateway. Request handlers receive the result; the parts themselves never do. */
export function createServices(
  { pocketbase: { url, email, password }, adminToken, deadlineMs }: ServiceOptions,
  { log, links, closing }: { log: Logger; links: Links; closing: AbortSignal },
) {
  const pocketbase = { url, email, password };
  const knownSecrets = adminToken ? [adminToken, password] : [password];
  const store = new Store(pocketbase);
  const workerThreads = new WorkerThreads({ pocketbase, knownSecrets });
  const infrastructure: Infrastructure = {
    store,
    bus: new EventBus(log),
    links,
    locks: new NamedLocks(),
    log,
    metrics: new Metrics(),
    redact: createRedactor(knownSecrets),
    workerThreads,
    stepWorkers: new WorkerPool(workerThreads, deadlineMs ?? STEP_DEADLINE_MS),
    analysisWorkers: new WorkerPool(workerThreads, deadlineMs ?? ANALYSIS_DEADLINE_MS),
    closing,
  };
  const analyzer = new WorkflowAnalyzer(infrastructure.analysisWorkers);
  const catalog = new WorkflowCatalog(store, analyzer);
  const outbox = new Outbox(infrastructure);
  const runs = new Runs(infrastructure, catalog, (commit) => outbox.createDeliveries(commit));
  const runners = new RunnerRegistry();
  return {
    ...infrastructure,
    credentials: new Credentials(store, adminToken),
    activity: new KeyActivity(infrastructure),
    analyzer,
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
