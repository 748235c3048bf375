/** Lets requests wait until something under a name changes. */
export class Waiters {
  readonly #sleepers = new Map<string, Set<() => void>>();

  wake(name: string): void {
    for (const wake of this.#sleepers.get(name) ?? []) wake();
  }

  /** Calls `look` now and after each `wake`, until it returns a value, the time is up or the signal aborts. */
  async waitUntil<T>(name: string, seconds: number, signal: AbortSignal, look: () => Promise<T | undefined>) {
    const sleepers = this.#sleepers.get(name) ?? new Set();
    let isOver = signal.aborted;
    let woken = () => {};
    const wake = () => woken();
    const end = () => {
      isOver = true;
      wake();
    };
    const timer = setTimeout(end, seconds * 1000);
    signal.addEventListener('abort', end);
    this.#sleepers.set(name, sleepers.add(wake));
    try {
      while (!isOver) {
        const next = new Promise<void>((resolve) => (woken = resolve));
        const found = await look();
        if (found !== undefined) return found;
        await next;
      }
      return undefined;
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', end);
      sleepers.delete(wake);
      if (sleepers.size === 0) this.#sleepers.delete(name);
    }
  }
}
