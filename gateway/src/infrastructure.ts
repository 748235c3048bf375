import type { Logger } from 'pino';
import type { EventBus } from './bus.ts';
import type { Links } from './links.ts';
import type { NamedLocks } from './locks.ts';
import type { Redactor } from './masking/redactor.ts';
import type { Metrics } from './operations/metrics.ts';
import type { Store } from './store/index.ts';
import type { WorkerPool } from './workers/pool.ts';
import type { WorkerThreads } from './workers/threads.ts';

/** The low-level parts that any service may use. None of them knows about workflows or runs. */
export interface Infrastructure {
  store: Store;
  bus: EventBus;
  links: Links;
  locks: NamedLocks;
  log: Logger;
  metrics: Metrics;
  redact: Redactor;
  /** For heavy steps, which an agent waits for. */
  stepWorkers: WorkerPool;
  /** For validation and reports. They have their own workers, so that no step waits behind one. */
  analysisWorkers: WorkerPool;
  workerThreads: WorkerThreads;
  /** Aborts when the gateway begins to close. */
  closing: AbortSignal;
}
