export interface SavedVersion {
  version: number;
  definition: unknown;
}

export interface UnsavedWork {
  /** What the work began from, so that a later save notices what others have saved meanwhile. */
  base: SavedVersion;
  definition: unknown;
  /** Text of the JSON pane that does not parse yet. */
  unreadable?: string;
  /** The definitions that were sent to be saved on top of `base`, with no answer. */
  unconfirmed?: unknown[];
}

/**
 * Keeps unsaved work in the browser, twice: the tab's own copy survives a reload whatever other tabs do, and the
 * shared copy survives closing the tab. Older shared copies, from other tabs, are kept in a list.
 */
export class UnsavedWorkStore {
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

  read(): UnsavedWork | undefined {
    return this.#kept === null ? undefined : (JSON.parse(this.#kept) as UnsavedWork);
  }

  /** The work of other tabs, open or closed, the latest first. */
  listOtherTabWork(): string[] {
    const waiting = JSON.parse(this.#shared.getItem(`${this.#key}.earlier`) ?? '[]') as string[];
    return [this.#shared.getItem(this.#key) ?? [], waiting].flat().filter((text) => text !== this.#kept);
  }

  /** Makes the oldest of them this tab's work, so that repeated switches reach each in turn. */
  switchToOtherTabWork(): void {
    const rival = this.listOtherTabWork().at(-1);
    if (rival) this.#tab.setItem(this.#key, rival);
  }

  /** Throws when the browser has no room. */
  write(work: UnsavedWork): void {
    const text = JSON.stringify(work);
    this.#tab.setItem(this.#key, text);
    this.#share([...new Set([text, ...this.listOtherTabWork()])]);
    this.#kept = text;
  }

  clear(): void {
    this.#tab.removeItem(this.#key);
    this.#share(this.listOtherTabWork());
    this.#kept = null;
  }

  #share([latest, ...earlier]: string[]): void {
    if (earlier.length > 0) this.#shared.setItem(`${this.#key}.earlier`, JSON.stringify(earlier));
    else this.#shared.removeItem(`${this.#key}.earlier`);
    if (latest) this.#shared.setItem(this.#key, latest);
    else this.#shared.removeItem(this.#key);
  }
}
