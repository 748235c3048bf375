import { session } from './session.svelte.ts';

/** A value that outlasts leaving the page and reloading, for this tab and person. Undefined forgets it. */
export class Remembered<T> {
  readonly #key: string;
  #value = $state.raw<T>();

  constructor(name: string) {
    this.#key = `statewright.${session.me?.id}.${name}`;
    this.#value = JSON.parse(sessionStorage.getItem(this.#key) ?? 'null') ?? undefined;
  }

  get current(): T | undefined {
    return this.#value;
  }

  set current(value: T | undefined) {
    this.#value = value;
    if (value === undefined) sessionStorage.removeItem(this.#key);
    else sessionStorage.setItem(this.#key, JSON.stringify(value));
  }
}
