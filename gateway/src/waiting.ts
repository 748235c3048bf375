/** Lets requests wait until something under a name changes. */
export class Waiting {
  readonly #sleepers = new Map<string, Set<() => void>>();

  wake(name: string): void {
    for (const wake of this.#sleepers.get(name) ?? []) wake();
  }

  /** Looks now and after each wake, until it finds something, the time is up or the signal aborts. */
  async until<T>(name: string, seconds: number, signal: AbortSignal, look: () => Promise<T | undefined>) {
    const deadline = Date.now() + seconds * 1000;
    const sleepers = this.#sleepers.get(name) ?? new Set();
    let woken = () => {};
    const wake = () => woken();
    const timer = setTimeout(wake, seconds * 1000 + 1);
    this.#sleepers.set(name, sleepers.add(wake));
    signal.addEventListener('abort', wake);
    try {
      for (;;) {
        const next = new Promise<void>((resolve) => (woken = resolve));
        const found = await look();
        if (found !== undefined || signal.aborted || Date.now() >= deadline) return found;
        await next;
        if (signal.aborted || Date.now() >= deadline - 5) return undefined;
      }
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', wake);
      sleepers.delete(wake);
      if (sleepers.size === 0) this.#sleepers.delete(name);
    }
  }
}
