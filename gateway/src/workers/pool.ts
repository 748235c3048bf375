import { once } from 'node:events';
import { HttpError } from '../errors.ts';
import { NamedLocks } from '../locks.ts';
import type { TaskName, TaskReply, Tasks } from './tasks.ts';
import { MAX_HEAP_MB, type WorkerThreads } from './threads.ts';

const MAX_WORKERS = 2;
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

/** Runs work on other threads, so that the main thread stays free for verdicts. */
export class WorkerPool {
  readonly #waitingForSlot: (() => void)[] = [];
  readonly #ownerLocks = new NamedLocks();
  readonly #taskCounts = new Map<string, number>();
  readonly #threads: WorkerThreads;
  readonly #deadlineMs: number;
  #freeSlots = MAX_WORKERS;

  constructor(threads: WorkerThreads, deadlineMs: number) {
    this.#threads = threads;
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

  async #withSlot<T>(work: () => Promise<T>): Promise<T> {
    if (--this.#freeSlots < 0) await new Promise<void>((resolve) => this.#waitingForSlot.push(resolve));
    try {
      return await work();
    } finally {
      if (++this.#freeSlots <= 0) this.#waitingForSlot.shift()?.();
    }
  }

  async #execute(name: TaskName, args: unknown[], { activity, advice }: TaskOptions): Promise<TaskReply> {
    const worker = await this.#threads.take();
    const deadline = AbortSignal.timeout(this.#deadlineMs);
    try {
      worker.postMessage({ name, args });
      const [message] = await once(worker, 'message', { signal: deadline });
      const { reply, heapBytes } = message as { reply: TaskReply; heapBytes: number };
      await this.#threads.giveBack(worker, heapBytes);
      return reply;
    } catch (error) {
      await this.#threads.stop(worker);
      if (deadline.aborted)
        throw new TooHeavy(`${activity} took longer than ${this.#deadlineMs / 1000} s. ${advice}`);
      if ((error as NodeJS.ErrnoException).code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
      throw new TooHeavy(`${activity} needed more than ${MAX_HEAP_MB} MB of memory. ${advice}`);
    }
  }
}
