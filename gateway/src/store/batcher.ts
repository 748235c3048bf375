import { HttpError } from '../errors.ts';
import {
  findFailedWrite,
  getErrorStatus,
  StoreUnavailable,
  type StoreConnection,
  type FailedWrite,
} from './connection.ts';
import { toStepsRequest } from './steps.ts';
import type { Write } from './table.ts';

const MAX_BATCH_WRITES = 256;
const MAX_BATCH_CHARACTERS = 4 * 1024 * 1024;

/** A record was there already, or gone. Nothing of the commit was stored. */
export class StoreConflict extends HttpError {
  constructor() {
    super(
      409,
      'store_conflict',
      'Something else changed this at the same moment, so nothing was stored. Try again.',
    );
  }
}

interface QueuedCommit {
  writes: Write[];
  resolve: () => void;
  reject: (error: unknown) => void;
}

function toCommitError({ status, fields }: FailedWrite, cause: unknown): Error {
  const codes = Object.values(fields).map(({ code }) => code ?? '');
  if (status === 404 || codes.some((code) => /not_unique|pk_invalid/.test(code))) return new StoreConflict();
  return new StoreUnavailable(cause);
}

/** Sends one batch at a time, so commits that arrive meanwhile share the next transaction. */
export class Batcher {
  readonly #connection: StoreConnection;
  #queue: QueuedCommit[] = [];
  #draining: Promise<void> | undefined;

  constructor(connection: StoreConnection) {
    this.#connection = connection;
  }

  commit(writes: Write[]): Promise<void> {
    if (writes.length === 0) return Promise.resolve();
    return new Promise((resolve, reject) => {
      this.#queue.push({ writes, resolve, reject });
      this.#draining ??= this.#drain();
    });
  }

  async idle(): Promise<void> {
    await this.#draining;
  }

  async #drain(): Promise<void> {
    do await this.#send(this.#nextBatch());
    while (this.#queue.length > 0);
    this.#draining = undefined;
  }

  #nextBatch(): QueuedCommit[] {
    let writes = 0;
    let characters = 0;
    const overflow = this.#queue.findIndex((commit, index) => {
      writes += commit.writes.length;
      for (const { body } of commit.writes) characters += String(body?.doc ?? '').length;
      return index > 0 && (writes > MAX_BATCH_WRITES || characters > MAX_BATCH_CHARACTERS);
    });
    return this.#queue.splice(0, overflow < 0 ? this.#queue.length : overflow);
  }

  /** If the quick route refuses a batch, nothing was stored. PocketBase's own route then says which write is at fault. */
  async #sendWrites(writes: Write[]): Promise<void> {
    const steps = toStepsRequest(writes);
    try {
      if (steps) return await this.#connection.writeSteps(steps.path, steps.body);
    } catch (error) {
      const status = getErrorStatus(error);
      if (status < 400 || status >= 500) throw error;
    }
    await this.#connection.write('/api/batch', JSON.stringify({ requests: writes }));
  }

  async #send(batch: QueuedCommit[]): Promise<void> {
    try {
      await this.#sendWrites(batch.flatMap(({ writes }) => writes));
      // Resolve after the next batch is sent, so that the store is busy while the gateway writes these replies.
      setImmediate(() => batch.forEach(({ resolve }) => resolve()));
    } catch (error) {
      const failed = findFailedWrite(error);
      let before = 0;
      const culprit = failed && batch.find(({ writes }) => (before += writes.length) > failed.index);
      if (culprit) {
        culprit.reject(toCommitError(failed, error));
        this.#queue.unshift(...batch.filter((commit) => commit !== culprit));
      } else {
        // Queued commits are rejected too. Otherwise each would wait for its own timeout on a store that hangs.
        for (const { reject } of [...batch, ...this.#queue.splice(0)]) reject(new StoreUnavailable(error));
      }
    }
  }
}
