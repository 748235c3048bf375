import type { ListPage, StreamEvent } from '@statewright/api';
import { ApiError } from '@statewright/api/client';
import { errorMessage } from '../ui/errors.ts';
import { listenToStream } from './live.svelte.ts';

/** However many changes arrive, a resource is read no more often than this. */
const REST_MS = 300;

type Concerns = (event: StreamEvent) => boolean;

/**
 * Something read from the gateway and kept fresh for as long as the component that made it lives. It is read
 * again when state that `load` reads before its first await changes, and on the events that concern it.
 */
export class Resource<T> {
  value = $state.raw<T>();
  error = $state<string>();
  /** The error is that there is no such thing, so trying again is no use. */
  missing = $state(false);
  #load: () => Promise<T>;
  #latest = 0;
  #resting = false;
  #stale = false;

  constructor(load: () => Promise<T>, concerns?: Concerns) {
    this.#load = load;
    $effect(() => void this.refresh());
    $effect(() => {
      const stop = listenToStream((event) => {
        if (concerns && (event.type === 'reset' || concerns(event))) void this.#refreshSoon();
      });
      return () => {
        stop();
        this.#stale = false;
      };
    });
  }

  refresh = async (): Promise<void> => {
    const reading = ++this.#latest;
    try {
      const value = await this.#load();
      if (reading !== this.#latest) return;
      this.value = value;
      this.error = undefined;
      this.missing = false;
    } catch (error) {
      if (reading !== this.#latest) return;
      this.error = errorMessage(error);
      this.missing = error instanceof ApiError && error.status === 404;
    }
  };

  async #refreshSoon(): Promise<void> {
    this.#stale = true;
    if (this.#resting) return;
    this.#resting = true;
    while (this.#stale) {
      this.#stale = false;
      await this.refresh();
      await new Promise((resolve) => setTimeout(resolve, REST_MS));
    }
    this.#resting = false;
  }
}

/** A list of which the reader asks for one more page at a time. */
export class Pages<T> extends Resource<ListPage<T>> {
  readonly more: () => void;

  constructor(
    page: (paging: { cursor?: string; limit: number }) => Promise<ListPage<T>>,
    concerns?: Concerns,
  ) {
    const limit = 50;
    let wanted = $state(1);
    super(async () => {
      const pages = wanted;
      let list = await page({ limit });
      for (let read = 1; read < pages && list.next !== null; read++) {
        const { items, next } = await page({ limit, cursor: list.next });
        list = { items: [...list.items, ...items], next };
      }
      return list;
    }, concerns);
    this.more = () => wanted++;
  }
}
