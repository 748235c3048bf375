import { randomBytes } from 'node:crypto';
import type { StreamEvent } from '@statewright/api';
import { measureJson } from '../workers/weight.ts';

const MAX_RECENT_CHANGES = 1000;
const MAX_RECENT_CHARACTERS = 8 * 1024 * 1024;

export interface Change {
  /** Names this process as well, so that an id from before a restart is never taken for one of ours. */
  id: string;
  event: StreamEvent;
}

/** Tells listeners what was stored, and keeps the latest changes for those who lost their connection. */
export class ChangeFeed {
  readonly #epoch = randomBytes(6).toString('hex');
  readonly #recent: (Change & { size: number })[] = [];
  #recentSize = 0;
  readonly #listeners = new Set<(change: Change) => void>();
  #count = 0;

  publish(event: StreamEvent): void {
    const change = { id: `${this.#epoch}-${++this.#count}`, event, size: measureJson(event) };
    this.#recent.push(change);
    this.#recentSize += change.size;
    while (this.#recent.length > MAX_RECENT_CHANGES || this.#recentSize > MAX_RECENT_CHARACTERS)
      this.#recentSize -= this.#recent.shift()?.size ?? 0;
    for (const listener of this.#listeners) listener(change);
  }

  /** Begins with what came after `lastId`, or with a reset if that is no longer known. Returns the way to stop. */
  follow(lastId: string | undefined, listener: (change: Change) => void): () => void {
    const [epoch, number] = lastId?.split('-') ?? [];
    const missed = this.#count - Number(number);
    if (epoch === this.#epoch && missed >= 0 && missed <= this.#recent.length)
      for (const change of this.#recent.slice(this.#recent.length - missed)) listener(change);
    else listener({ id: `${this.#epoch}-${this.#count}`, event: { type: 'reset' } });
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}
