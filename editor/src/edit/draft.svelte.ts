import { applyExtension, deriveExtension, getBaseName } from '@statewright/engine/internal';
import { isSameJson, setAtPath } from '../canvas/json.ts';
import { createHistory, recordChange, redoChange, undoChange, type UndoHistory } from './model/history.ts';
import type { UnsavedWorkStore, SavedVersion } from './model/unsaved-work.ts';

interface UndoStep {
  definition: unknown;
  /** The index in `#bases` of the saved version that this step builds on. */
  origin: number;
}

/** The definition being edited, its undo history, and the saved version that it began from. */
export class Draft {
  /** Text of the JSON pane that does not parse. Until it does, `definition` is the last one that did. */
  invalidJson = $state<string>();
  /** The browser has no room for the unsaved work, so leaving the page would lose it. */
  storageFull = $state(false);
  /** Another tab has unsaved work of its own on this workflow. */
  hasOtherTabWork = $state(false);
  /** The definitions that were sent to be saved, with no answer. One of them may be the next version. */
  unconfirmed: unknown[] = [];
  /** The saved versions that undo steps build on. Undoing a rebase returns to the older one, and so to the conflict. */
  #bases = $state.raw<SavedVersion[]>([]);
  #history = $state.raw<UndoHistory<UndoStep>>(createHistory({ definition: {}, origin: 0 }));
  readonly #store: UnsavedWorkStore;
  readonly #findExtended: (name: string) => unknown;

  /** What is saved. For a workflow that extends another, that is only the differences. */
  readonly source = $derived(this.#history.present.definition);
  /** The workflow that `source` extends, once it is known. */
  readonly #extended = $derived.by(() => {
    const name = getBaseName(this.source);
    const definition = name === undefined ? undefined : this.#findExtended(name);
    return name === undefined || definition === undefined ? undefined : { name, definition };
  });
  /** The whole workflow, as the canvas and the forms show and change it. */
  readonly definition: unknown = $derived(
    this.#extended
      ? { extends: this.#extended.name, ...applyExtension(this.source, this.#extended.definition) }
      : this.source,
  );
  readonly base = $derived(this.#bases[this.#history.present.origin] as SavedVersion);
  readonly dirty = $derived(this.invalidJson !== undefined || !isSameJson(this.source, this.base.definition));
  readonly canUndo = $derived(this.invalidJson !== undefined || this.#history.past.length > 0);
  readonly canRedo = $derived(this.invalidJson === undefined && this.#history.future.length > 0);

  constructor(latest: SavedVersion, stash: UnsavedWorkStore, findExtended: (name: string) => unknown) {
    this.#findExtended = findExtended;
    this.#store = stash;
    const found = stash.read();
    const stale =
      !found || (found.unreadable === undefined && isSameJson(found.definition, latest.definition));
    const kept = stale ? undefined : found;
    const base = kept?.base ?? latest;
    this.unconfirmed = kept?.unconfirmed ?? [];
    this.#bases = [base];
    this.#history = createHistory({ definition: base.definition, origin: 0 });
    if (kept) this.#history = recordChange(this.#history, { definition: kept.definition, origin: 0 });
    this.setInvalidJson(kept?.unreadable);
  }

  /** Changes with the same `subject` in a row are undone together. */
  change(definition: unknown, subject?: unknown): void {
    this.changeSource(definition === this.definition ? this.source : this.#toSource(definition), subject);
  }

  #toSource(definition: unknown): unknown {
    const name = getBaseName(definition);
    // A workflow that stops extending keeps all that it inherited. One that gets another base keeps its differences.
    if (!this.#extended || name === undefined) return definition;
    if (name !== this.#extended.name) return setAtPath(this.source, ['extends'], name);
    return deriveExtension(definition, name, this.#extended.definition);
  }

  changeSource(definition: unknown, subject?: unknown): void {
    this.invalidJson = undefined;
    if (definition !== this.source)
      this.#history = recordChange(this.#history, { ...this.#history.present, definition }, subject);
    this.#persist();
  }

  setInvalidJson(text: string | undefined): void {
    this.invalidJson = text;
    this.#persist();
  }

  undo(): void {
    if (this.invalidJson === undefined) this.#history = undoChange(this.#history);
    this.setInvalidJson(undefined);
  }

  redo(): void {
    if (this.canRedo) this.#history = redoChange(this.#history);
    this.#persist();
  }

  markSent(definition: unknown): void {
    if (!this.unconfirmed.includes(definition)) this.unconfirmed = [...this.unconfirmed, definition];
    this.#persist();
  }

  /** Records that the work based on `base` is now saved as another version. The definition does not change. */
  markSaved(base: SavedVersion, as: SavedVersion): void {
    this.unconfirmed = [];
    this.#bases = this.#bases.map((other) => (other === base ? as : other));
    this.#history = { ...this.#history, subject: undefined };
    this.#persist();
  }

  /** Makes someone else's version the base, and `definition` the work on top of it. */
  rebase(base: SavedVersion, definition: unknown): void {
    this.unconfirmed = [];
    this.#bases = [...this.#bases, base];
    this.#history = recordChange(this.#history, { definition, origin: this.#bases.length - 1 });
    this.setInvalidJson(undefined);
  }

  /** Reloads with another tab's work. This tab's work stays stored, and can be switched back to. */
  openOtherTabWork(): void {
    this.#store.switchToOtherTabWork();
    location.reload();
  }

  #persist(): void {
    try {
      const { base, source: definition, invalidJson: unreadable, unconfirmed } = this;
      if (this.dirty) this.#store.write({ base, definition, unreadable, unconfirmed });
      else this.#store.clear();
      this.storageFull = false;
      this.hasOtherTabWork = this.#store.listOtherTabWork().length > 0;
    } catch {
      this.storageFull = true;
    }
  }
}
