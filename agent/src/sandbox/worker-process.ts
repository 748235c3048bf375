import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import type { OperationName } from '../workdir/operations.ts';
import type { Launch } from './sandbox.ts';

export interface WorkerRequest {
  root: string;
  name: OperationName;
  args: unknown[];
}

export interface WorkerReply {
  result?: unknown;
  error?: string;
}

interface StartedWorker {
  /** Gives the reply's line. */
  send(line: string): Promise<string>;
  stop(): void;
}

const WORKER_PROGRAM = fileURLToPath(new URL('sw-agent-worker.js', import.meta.url));
/** A run may wait days for a person, and needs no process meanwhile. */
const IDLE_MS = 30_000;
/** Reading a named pipe that a command left in place of a file would never end. */
const OPERATION_TIMEOUT_MS = 120_000;

function startWorker({ launcher, env }: Launch, cwd: string): StartedWorker {
  const [program, ...args] = [...launcher, process.execPath, WORKER_PROGRAM];
  const child = spawn(program, args, { cwd, env, detached: true });
  const lines = createInterface({ input: child.stdout });
  const replies = lines[Symbol.asyncIterator]();
  let errors = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => (errors = (errors + text).slice(-600)));
  child.on('error', ({ message }) => (errors += message));
  // The missing reply reports a worker that has gone.
  child.stdin.on('error', () => {});
  return {
    async send(line) {
      child.stdin.write(`${line}\n`);
      const reply = await replies.next();
      if (reply.done)
        throw new Error(`The process that works on the run's files has ended. ${errors}`.trim());
      return reply.value;
    },
    stop() {
      child.kill();
      lines.close();
    },
  };
}

/** The runner's end of worker.ts. It starts the process when it is needed, and sends one request at a time. */
export class WorkerProcess {
  readonly #start: () => StartedWorker;
  #worker?: StartedWorker;
  #timer?: NodeJS.Timeout;
  #lastRequest: Promise<unknown> = Promise.resolve();

  constructor(launch: Launch, cwd: string) {
    this.#start = () => startWorker(launch, cwd);
  }

  request(request: WorkerRequest): Promise<unknown> {
    const result = this.#lastRequest.then(() => this.#send(request));
    this.#lastRequest = result.catch(() => {});
    return result;
  }

  /** A request that is under way fails. */
  stop(): void {
    clearTimeout(this.#timer);
    this.#worker?.stop();
    this.#worker = undefined;
  }

  #stopAfter(ms: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.stop(), ms).unref();
  }

  async #send(request: WorkerRequest): Promise<unknown> {
    this.#worker ??= this.#start();
    this.#stopAfter(OPERATION_TIMEOUT_MS);
    const line = await this.#worker.send(JSON.stringify(request)).catch((error: unknown) => {
      this.stop();
      throw error;
    });
    this.#stopAfter(IDLE_MS);
    const { result, error } = JSON.parse(line) as WorkerReply;
    if (error !== undefined) throw new Error(error);
    return result;
  }
}
