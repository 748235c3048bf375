/** Runs the work for each name one piece at a time, in order of arrival. Not re-entrant. */
export class NamedLocks {
  readonly #tails = new Map<string, Promise<unknown>>();

  withLock<T>(name: string, work: () => T | Promise<T>): Promise<T> {
    const result = (this.#tails.get(name) ?? Promise.resolve()).then(work);
    const release = () => {
      if (this.#tails.get(name) === tail) this.#tails.delete(name);
    };
    const tail = result.then(release, release);
    this.#tails.set(name, tail);
    return result;
  }
}
