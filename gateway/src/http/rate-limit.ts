import { LRUCache } from 'lru-cache';
import { HttpError } from '../errors.ts';

const WINDOW_MS = 60_000;

export class TooManyRequests extends HttpError {
  readonly seconds: number;

  constructor(what: string, seconds: number) {
    super(429, 'rate_limited', `Too many ${what}. Try again in ${seconds} s.`);
    this.seconds = seconds;
  }
}

/** Limits how many requests each name may make in a minute. */
export class RateLimit {
  readonly #windows = new LRUCache<string, { count: number; ends: number }>({ max: 10_000 });
  readonly #limit: number;
  readonly #what: string;

  constructor(most: number, what: string) {
    this.#limit = most;
    this.#what = what;
  }

  consume(name: string): void {
    const now = Date.now();
    let window = this.#windows.get(name);
    if (!window || window.ends <= now)
      this.#windows.set(name, (window = { count: 0, ends: now + WINDOW_MS }));
    if (window.count >= this.#limit)
      throw new TooManyRequests(this.#what, Math.ceil((window.ends - now) / 1000));
    window.count++;
  }

  refund(name: string): void {
    const window = this.#windows.get(name);
    if (window?.count) window.count--;
  }
}
