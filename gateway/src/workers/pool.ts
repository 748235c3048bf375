import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { HttpError } from '../errors.ts';
import { NamedLocks } from '../locks.ts';
import type { TaskName, TaskReply, Tasks, WorkerSettings } from './tasks.ts';

const isBundled = !import.meta.url.endsWith('.ts');
const ENTRY = new URL(isBundled ? 'gateway-worker.mjs' : 'main-from-source.js', import.meta.url);

const MAX_WORKERS = 2;
const MAX_HEAP_MB = 192;
/** An idle worker never collects its garbage, so one whose heap has grown past this is replaced. */
const MAX_IDLE_HEAP_BYTES = 32 * 1024 * 1024;
const IDLE_MS = 30_000;
/** Each waiting task holds its request's body in memory. */
const MAX_TASKS_PER_OWNER = 32;

/** The task was stopped, and changed nothing. */
export class TooHeavy extends HttpError {
  constructor(message: string) {
    super(422, 'too_heavy', message);
  }
}

export interface TaskOptions {
  /** Whose work it is. An owner's tasks run one at a time, so that nobody can occupy every worker. */
  owner: string;
  /** Begins the refusal, as in "Checking this workflow". */
  activity: string;
  /** Ends the refusal, and says what to do. */
  advice: string;
}

/** Runs work on other threads, so that the main thread stays free for verdicts. Workers start when they are needed. */
export class WorkerPool {
  readonly #idle = new Map<Worker, NodeJS.Timeout>();
  readonly #all = new Set<Worker>();
  readonly #waitingForSlot: (() => void)[] = [];
  readonly #ownerLocks = new NamedLocks();
  readonly #taskCounts = new Map<string, number>();
  readonly #settings: WorkerSettings;
  readonly #deadlineMs: number;
  #freeSlots = MAX_WORKERS;

  constructor(settings: WorkerSettings, deadlineMs: number) {
    this.#settings = settings;
    this.#deadlineMs = deadlineMs;
  }

  async run<N extends TaskName>(
    name: N,
    args: Parameters<Tasks[N]>,
    options: TaskOptions,
  ): Promise<Awaited<ReturnType<Tasks[N]>>> {
    const { owner } = options;
    const count = this.#taskCounts.get(owner) ?? 0;
    if (count >= MAX_TASKS_PER_OWNER)
      throw new HttpError(
        429,
        'rate_limited',
        'Too many heavy requests are waiting. Try again when they are done.',
      );
    this.#taskCounts.set(owner, count + 1);
    try {
      const reply = await this.#ownerLocks.withLock(owner, () =>
        this.#withSlot(() => this.#execute(name, args, options)),
      );
      if ('value' in reply) return reply.value as Awaited<ReturnType<Tasks[N]>>;
      throw new HttpError(reply.status, reply.code, reply.message, reply.details);
    } finally {
      const left = (this.#taskCounts.get(owner) ?? 1) - 1;
      if (left === 0) this.#taskCounts.delete(owner);
      else this.#taskCounts.set(owner, left);
    }
  }

  /** Call it once no request is left to answer. Tasks that still wait never run. */
  async close(): Promise<void> {
    this.#freeSlots = -Infinity;
    await Promise.all([...this.#all].map((worker) => this.#stop(worker)));
  }

  async #withSlot<T>(work: () => Promise<T>): Promise<T> {
    if (--this.#freeSlots < 0) await new Promise<void>((resolve) => this.#waitingForSlot.push(resolve));
    try {
      return await work();
    } finally {
      if (++this.#freeSlots <= 0) this.#waitingForSlot.shift()?.();
    }
  }

  async #execute(name: TaskName, args: unknown[], { activity, advice }: TaskOptions): Promise<TaskReply> {
    const worker = this.#takeIdle() ?? (await this.#start());
    const deadline = AbortSignal.timeout(this.#deadlineMs);
    try {
      worker.postMessage({ name, args });
      const [message] = await once(worker, 'message', { signal: deadline });
      const { reply, heapBytes } = message as { reply: TaskReply; heapBytes: number };
      if (heapBytes > MAX_IDLE_HEAP_BYTES) await this.#stop(worker);
      else this.#idle.set(worker, setTimeout(() => void this.#stop(worker), IDLE_MS).unref());
      return reply;
    } catch (error) {
      await this.#stop(worker);
      if (deadline.aborted)
        throw new TooHeavy(`${activity} took longer than ${this.#deadlineMs / 1000} s. ${advice}`);
      if ((error as NodeJS.ErrnoException).code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
      throw new TooHeavy(`${activity} needed more than ${MAX_HEAP_MB} MB of memory. ${advice}`);
    }
  }

  #takeIdle(): Worker | undefined {
    const [worker] = this.#idle.keys();
    if (worker) clearTimeout(this.#idle.get(worker));
    if (worker) this.#idle.delete(worker);
    return worker;
  }

  async #start(): Promise<Worker> {
    const worker = new Worker(ENTRY, {
      workerData: this.#settings,
      execArgv: isBundled ? [] : ['--conditions=@statewright/source'],
      resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB, maxYoungGenerationSizeMb: 6 },
    });
    this.#all.add(worker);
    // Without a listener, an error between tasks would end the gateway.
    worker.on('error', () => void this.#stop(worker));
    await once(worker, 'message');
    return worker;
  }

  async #stop(worker: Worker): Promise<void> {
    clearTimeout(this.#idle.get(worker));
    this.#idle.delete(worker);
    this.#all.delete(worker);
    await worker.terminate();
  }
}
