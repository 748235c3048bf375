import { sameJson } from '../canvas/json.ts';
import { begin, record, redo, undo, type History } from './model/history.ts';
import type { Stash, Version } from './model/stash.ts';

interface Step {
  definition: unknown;
  /** Which of the bases it was made on. */
  origin: number;
}

/** The definition being edited, its undo history, and the saved version that it began from. */
export class Draft {
  /** Text of the JSON pane that does not parse. Until it does, `definition` is the last one that did. */
  unreadable = $state<string>();
  /** The browser has no room for the unsaved work, so leaving the page would lose it. */
  atRisk = $state(false);
  /** Another tab has unsaved work of its own on this workflow. */
  hasRival = $state(false);
  /** One more for each version of someone else's that was taken up, so that undoing that brings the conflict back. */
  #bases = $state.raw<Version[]>([]);
  #history = $state.raw<History<Step>>(begin({ definition: {}, origin: 0 }));
  readonly #stash: Stash;

  readonly definition = $derived(this.#history.present.definition);
  readonly base = $derived(this.#bases[this.#history.present.origin] as Version);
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
    const base = kept?.base ?? latest;
    this.#bases = [base];
    this.#history = begin({ definition: base.definition, origin: 0 });
    if (kept) this.#history = record(this.#history, { definition: kept.definition, origin: 0 });
    this.holdText(kept?.unreadable);
  }

  /** Changes with the same `subject` in a row are undone together. */
  change(definition: unknown, subject?: unknown): void {
    this.unreadable = undefined;
    if (definition !== this.definition)
      this.#history = record(this.#history, { ...this.#history.present, definition }, subject);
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

  /** What began from `base` has been saved. What is being edited stays as it is. */
  saved(base: Version, as: Version): void {
    this.#bases = this.#bases.map((other) => (other === base ? as : other));
    this.#history = { ...this.#history, subject: undefined };
    this.#keep();
  }

  /** Goes on from someone else's version, with this definition. */
  takeUp(base: Version, definition: unknown): void {
    this.#bases = [...this.#bases, base];
    this.#history = record(this.#history, { definition, origin: this.#bases.length - 1 });
    this.holdText(undefined);
  }

  /** This work stays in the browser, and becomes the rival. */
  openRival(): void {
    this.#stash.turnToRival();
    location.reload();
  }

  #keep(): void {
    try {
      if (this.dirty)
        this.#stash.write({ base: this.base, definition: this.definition, unreadable: this.unreadable });
      else this.#stash.clear();
      this.atRisk = false;
      this.hasRival = this.#stash.rivals().length > 0;
    } catch {
      this.atRisk = true;
    }
  }
}
