export interface Version {
  version: number;
  definition: unknown;
}

export interface Unsaved {
  /** What the work began from, so that a later save notices what others have saved meanwhile. */
  base: Version;
  definition: unknown;
  /** Text of the JSON pane that does not parse yet. */
  unreadable?: string;
}

/**
 * Keeps unsaved work in the browser, twice: the tab's own copy survives a reload whatever other tabs do, and the
 * shared copy survives closing the tab.
 */
export class Stash {
  readonly #key: string;
  readonly #tab: Storage;
  readonly #shared: Storage;
  #kept: string | null;

  constructor(key: string, tab: Storage, shared: Storage) {
    this.#key = key;
    this.#tab = tab;
    this.#shared = shared;
    this.#kept = tab.getItem(key) ?? shared.getItem(key);
  }

  read(): Unsaved | undefined {
    return this.#kept === null ? undefined : (JSON.parse(this.#kept) as Unsaved);
  }

  /** Throws when the browser has no room. */
  write(work: Unsaved): void {
    const text = JSON.stringify(work);
    this.#tab.setItem(this.#key, text);
    this.#shared.setItem(this.#key, text);
    this.#kept = text;
  }

  clear(): void {
    this.#tab.removeItem(this.#key);
    if (this.#shared.getItem(this.#key) === this.#kept) this.#shared.removeItem(this.#key);
    this.#kept = null;
  }
}
