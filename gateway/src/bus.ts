import type { StreamEvent } from '@statewright/api';
import type { Logger } from 'pino';

type Listener = (event: StreamEvent) => void;

/** Tells of changes once they are stored. */
export class EventBus {
  readonly #listeners = new Set<Listener>();
  readonly #log: Logger;

  constructor(log: Logger) {
    this.#log = log;
  }

  /** Returns the way to stop listening. */
  listen(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  publish(event: StreamEvent): void {
    for (const listener of this.#listeners) {
      try {
        listener(event);
      } catch (error) {
        this.#log.error(error, 'A listener failed');
      }
    }
  }
}
