import { sameJson } from '../canvas/json.ts';
import { begin, record, redo, undo, type History } from './model/history.ts';
import type { Stash, Version } from './model/stash.ts';

/** The definition being edited, its undo history, and the saved version that it began from. */
export class Draft {
  base: Version = $state.raw({ version: 0, definition: {} });
  /** Text of the JSON pane that does not parse. Until it does, `definition` is the last one that did. */
  unreadable = $state<string>();
  /** The browser has no room for the unsaved work, so leaving the page would lose it. */
  atRisk = $state(false);
  #history: History<unknown> = $state.raw(begin({}));
  readonly #stash: Stash;

  readonly definition = $derived(this.#history.present);
  readonly dirty = $derived(
    this.unreadable !== undefined || !sameJson(this.definition, this.base.definition),
  );
  readonly canUndo = $derived(this.unreadable !== undefined || this.#history.past.length > 0);
  readonly canRedo = $derived(this.unreadable === undefined && this.#history.future.length > 0);

  constructor(latest: Version, stash: Stash) {
    this.#stash = stash;
    const found = stash.read();
    const stale = !found || (found.unreadable === undefined && sameJson(found.definition, latest.definition));
    const kept = stale ? undefined : found;
    this.base = kept?.base ?? latest;
    this.#history = record(begin(this.base.definition), kept?.definition ?? this.base.definition);
    this.unreadable = kept?.unreadable;
    this.#keep();
  }

  /** Changes with the same `subject` in a row are undone together. */
  change(definition: unknown, subject?: unknown): void {
    this.unreadable = undefined;
    this.#history = record(this.#history, definition, subject);
    this.#keep();
  }

  holdText(text: string | undefined): void {
    this.unreadable = text;
    this.#keep();
  }

  undo(): void {
    if (this.unreadable === undefined) this.#history = undo(this.#history);
    this.holdText(undefined);
  }

  redo(): void {
    if (this.canRedo) this.#history = redo(this.#history);
    this.#keep();
  }

  /** Goes on from a newer saved version. What is being edited stays as it is. */
  rebase(base: Version): void {
    this.base = base;
    this.#history = { ...this.#history, subject: undefined };
    this.#keep();
  }

  #keep(): void {
    try {
      if (this.dirty)
        this.#stash.write({ base: this.base, definition: this.definition, unreadable: this.unreadable });
      else this.#stash.clear();
      this.atRisk = false;
    } catch {
      this.atRisk = true;
    }
  }
}
