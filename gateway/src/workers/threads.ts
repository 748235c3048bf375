import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { WorkerSettings } from './tasks.ts';

const isBundled = !import.meta.url.endsWith('.ts');
const ENTRY = new URL(isBundled ? 'gateway-worker.mjs' : 'main-from-source.js', import.meta.url);

export const MAX_HEAP_MB = 192;
/** An idle worker never collects its garbage, so one whose heap has grown past this is replaced. */
const MAX_IDLE_HEAP_BYTES = 32 * 1024 * 1024;
const IDLE_MS = 30_000;

/** Starts worker threads when they are needed, and keeps idle ones for a while. The pools share them, to save memory. */
export class WorkerThreads {
  readonly #idle = new Map<Worker, NodeJS.Timeout>();
  readonly #all = new Set<Worker>();
  readonly #settings: WorkerSettings;
  #isClosed = false;

  constructor(settings: WorkerSettings) {
    this.#settings = settings;
  }

  async take(): Promise<Worker> {
    if (this.#isClosed) throw new Error('The gateway is stopping.');
    const [worker] = this.#idle.keys();
    if (!worker) return this.#start();
    this.#removeFromIdle(worker);
    return worker;
  }

  async giveBack(worker: Worker, heapBytes: number): Promise<void> {
    if (heapBytes > MAX_IDLE_HEAP_BYTES) await this.stop(worker);
    else this.#idle.set(worker, setTimeout(() => void this.stop(worker), IDLE_MS).unref());
  }

  async stop(worker: Worker): Promise<void> {
    this.#removeFromIdle(worker);
    this.#all.delete(worker);
    await worker.terminate();
  }

  /** Call it once no request is left to answer. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#all].map((worker) => this.stop(worker)));
  }

  #removeFromIdle(worker: Worker): void {
    clearTimeout(this.#idle.get(worker));
    this.#idle.delete(worker);
  }

  async #start(): Promise<Worker> {
    const worker = new Worker(ENTRY, {
      workerData: this.#settings,
      execArgv: isBundled ? [] : ['--conditions=@statewright/source'],
      resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB, maxYoungGenerationSizeMb: 6 },
    });
    this.#all.add(worker);
    // Without a listener, an error between tasks would end the gateway.
    worker.on('error', () => void this.stop(worker));
    await once(worker, 'message');
    return worker;
  }
}
