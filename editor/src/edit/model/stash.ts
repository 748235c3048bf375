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
 * shared copy survives closing the tab. Shared copies of other tabs' work wait behind the latest.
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

  /** The work of other tabs, open or closed, the latest first. */
  rivals(): string[] {
    const waiting = JSON.parse(this.#shared.getItem(`${this.#key}.earlier`) ?? '[]') as string[];
    return [this.#shared.getItem(this.#key) ?? [], waiting].flat().filter((text) => text !== this.#kept);
  }

  /** The tab opens the oldest of them next, so that turning again and again reaches each. */
  turnToRival(): void {
    const rival = this.rivals().at(-1);
    if (rival) this.#tab.setItem(this.#key, rival);
  }

  /** Throws when the browser has no room. */
  write(work: Unsaved): void {
    const text = JSON.stringify(work);
    this.#tab.setItem(this.#key, text);
    this.#share([...new Set([text, ...this.rivals()])]);
    this.#kept = text;
  }

  clear(): void {
    this.#tab.removeItem(this.#key);
    this.#share(this.rivals());
    this.#kept = null;
  }

  #share([latest, ...earlier]: string[]): void {
    if (earlier.length > 0) this.#shared.setItem(`${this.#key}.earlier`, JSON.stringify(earlier));
    else this.#shared.removeItem(`${this.#key}.earlier`);
    if (latest) this.#shared.setItem(this.#key, latest);
    else this.#shared.removeItem(this.#key);
  }
}
