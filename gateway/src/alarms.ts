import type { Logger } from 'pino';

/** The longest delay that setTimeout takes. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;
const RETRY_MS = 2000;

/** Work that is due at a time, one piece for each name. Work that fails is tried again until the gateway closes. */
export class Alarms {
  readonly #timers = new Map<string, NodeJS.Timeout>();
  readonly #log: Logger;
  readonly #closing: AbortSignal;

  constructor({ log, closing }: { log: Logger; closing: AbortSignal }) {
    this.#log = log;
    this.#closing = closing;
    closing.addEventListener('abort', () => this.#timers.forEach((timer) => clearTimeout(timer)));
  }

  set(name: string, at: number, work: () => Promise<unknown>): void {
    this.clear(name);
    if (this.#closing.aborted) return;
    const fire = () => {
      if (Date.now() < at) return this.set(name, at, work);
      this.#timers.delete(name);
      work().catch((error: unknown) => {
        this.#log.warn(error, 'Timed work failed, and will be tried again');
        if (!this.#timers.has(name)) this.set(name, Date.now() + RETRY_MS, work);
      });
    };
    this.#timers.set(name, setTimeout(fire, Math.max(0, Math.min(at - Date.now(), MAX_TIMEOUT_MS))));
  }

  clear(name: string): void {
    clearTimeout(this.#timers.get(name));
    this.#timers.delete(name);
  }
}
