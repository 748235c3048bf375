import type { WorkflowDetail } from '@statewright/api';
import { ApiError } from '@statewright/api/client';
import {
  compile,
  hasErrors,
  resolveDefinition,
  validate,
  type Definition,
  type Finding,
} from '@statewright/engine/internal';
import { createContext } from 'svelte';
import type { Selection } from '../canvas/links.ts';
import { pickUnusedName, getAtPath, setAtPath, type JsonPath, isSameJson } from '../canvas/json.ts';
import type { Point } from '../canvas/layout/geometry.ts';
import { api, session } from '../shell/session.svelte.ts';
import { Catalog } from './catalog.svelte.ts';
import { Draft } from './draft.svelte.ts';
import {
  addState,
  connectStates,
  deleteState,
  moveStates,
  pickEventName,
  renameEntry,
  listStateNames,
} from './model/edits.ts';
import { keepOutcomes } from './model/outcomes.ts';
import { pinAllPositions, pinIfPlacedByHand } from './model/pin.ts';
import { UnsavedWorkStore } from './model/unsaved-work.ts';

export type EditorTab = 'inspect' | 'json' | 'simulate' | 'what-if';

const PLACEHOLDER_NAME = /^(new_state|NEXT)(_\d+)?$/;

export const fetchWorkflow = (name: string, version?: number | 'published'): Promise<WorkflowDetail> =>
  api.request('GET /api/workflows/:name', { params: { name }, query: { version } });

/** The state of the editing page, and what can be done on it. */
export class Editor {
  readonly name: string;
  readonly draft: Draft;
  readonly catalog: Catalog;
  /** The newest saved version that this page has heard of. */
  latest: WorkflowDetail;
  /** A save was refused because `latest` is newer than what the draft began from. */
  conflict = $state(false);
  saving = $state(false);
  tab = $state<EditorTab>('inspect');
  /** The draft's source as it was a moment ago, so that a large workflow is not validated at every key. */
  validatedDefinition = $state.raw<unknown>();
  /** The finding that was last asked for: its field is revealed, and its path drawn. */
  shownFinding = $state.raw<Finding>();
  /** The selected state or event is new, so its name field takes the focus. */
  focusName = $state(false);
  /** The inspector is rebuilt when this changes. A rename does not change it, so focus and scroll survive one. */
  selectionCount = $state(0);
  #selection = $state.raw<Selection>();
  #group = $state.raw<string[]>([]);

  readonly findings = $derived.by(() => {
    const knownTools = this.catalog.tools.map((tool) => tool.name);
    return validate(this.validatedDefinition, {
      name: this.name,
      children: this.catalog.children,
      bases: this.catalog.bases,
      knownTools,
    });
  });
  /** Absent while there are errors. */
  readonly workflow = $derived.by(() =>
    hasErrors(this.findings)
      ? undefined
      : compile(resolveDefinition(this.validatedDefinition, this.catalog.bases), this.catalog.children),
  );

  constructor(latest: WorkflowDetail) {
    const { name, version, definition } = latest;
    const key = `statewright.unsaved.${JSON.stringify([session.me?.id, name])}`;
    this.name = name;
    this.latest = $state.raw(latest);

    this.draft = new Draft(
      { version, definition },
      new UnsavedWorkStore(key, sessionStorage, localStorage),
      (base) => getAtPath(this.catalog.bases, base),
    );
    this.validatedDefinition = this.draft.source;
    this.catalog = new Catalog(
      () => this.validatedDefinition,
      () => this.latest,
    );
  }

  /** Never something that an undo or the JSON pane has since removed. */
  get selection(): Selection | undefined {
    if (!this.#selection) return undefined;
    const { state, event } = this.#selection;
    const found = getAtPath(this.draft.definition, 'states', state);
    if (found === undefined) return undefined;
    return event === undefined || getAtPath(found, 'on', event) !== undefined ? this.#selection : { state };
  }

  /** The states that are selected together. There is then no `selection`. */
  get group(): string[] {
    return this.#group.filter((state) => getAtPath(this.draft.definition, 'states', state) !== undefined);
  }

  select(selection: Selection | undefined, { focusName = false } = {}): void {
    this.#group = [];
    this.#selection = selection;
    this.selectionCount++;
    this.shownFinding = undefined;
    this.focusName = focusName;
    if (focusName) this.tab = 'inspect';
  }

  selectStates(states: string[]): void {
    const [state, ...others] = states;
    this.select(state === undefined || others.length > 0 ? undefined : { state });
    if (others.length > 0) this.#group = states;
    if (this.tab === 'simulate') this.tab = 'inspect';
  }

  showFinding(finding: Finding): void {
    const [section, state, key, event] = finding.segments.map(String);
    this.select(
      section === 'states' && state !== undefined
        ? { state, event: key === 'on' ? event : undefined }
        : undefined,
    );
    this.shownFinding = finding;
    if (this.tab !== 'json') this.tab = 'inspect';
  }

  /** Typing in one field is one step to undo. */
  set(path: JsonPath, value: unknown): void {
    const typingIn = document.activeElement?.closest('[data-typing]') ?? undefined;
    this.draft.change(setAtPath(this.draft.definition, path, value), typingIn);
  }

  rename(path: JsonPath, from: string, to: string): void {
    const selection = this.selection;
    const { definition } = this.draft;
    const renamed = renameEntry(definition, path, from, to);
    // A placeholder name has decided nothing yet, so the first real name may still say "failure".
    this.draft.change(PLACEHOLDER_NAME.test(from) ? renamed : keepOutcomes(definition, renamed));
    if (!selection || path[0] !== 'states') return;
    if (path.length === 1 && selection.state === from) this.#selection = { ...selection, state: to };
    if (path.length === 3 && path[1] === selection.state && path[2] === 'on' && selection.event === from) {
      this.#selection = { ...selection, event: to };
    }
  }

  /** A new state may only read, until its author says otherwise. With `from`, an edge leads to it. */
  addState(at?: Point, from?: string): void {
    const state = pickUnusedName('new_state', listStateNames(this.draft.definition));
    let next = addState((at ? pinAllPositions : pinIfPlacedByHand)(this.draft.definition), state, {
      allowed_tools: ['Read'],
    });
    if (at) next = moveStates(next, [[state, at]]);
    if (from !== undefined) next = connectStates(next, from, pickEventName(next, from), state);
    this.draft.change(next);
    this.select({ state }, { focusName: true });
  }

  connect(state: string, to: string): void {
    const event = pickEventName(this.draft.definition, state);
    this.draft.change(connectStates(pinIfPlacedByHand(this.draft.definition), state, event, to));
    this.select({ state, event }, { focusName: true });
  }

  delete(selection = this.selection): void {
    const definition = pinIfPlacedByHand(this.draft.definition);
    const { state, event, field } = selection ?? {};
    if (state === undefined && this.group.length === 0) return;
    if (state === undefined) this.draft.change(this.group.reduce(deleteState, definition));
    else if (event !== undefined)
      this.draft.change(setAtPath(definition, ['states', state, 'on', event], undefined));
    else if (field !== undefined)
      this.draft.change(setAtPath(definition, ['states', state, field], undefined));
    else this.draft.change(deleteState(definition, state));
    this.select(undefined);
  }

  /** False when someone else has saved first. Nothing of either is then lost, and `conflict` is set. */
  async save(): Promise<boolean> {
    const { source: definition, base, dirty } = this.draft;
    this.#requireValidJson();
    if (!dirty) return true;
    this.saving = true;
    try {
      this.draft.markSent(definition);
      const version = await this.#put(definition, base.version);
      this.draft.markSaved(base, { version, definition });
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 412)) throw error;
      await this.refresh();
      if (this.draft.base !== base) return await this.save();
      this.conflict = true;
      return false;
    } finally {
      this.saving = false;
    }
    await this.refresh();
    return true;
  }

  /**
   * Makes an earlier version the latest, whole, whatever was saved meanwhile. Unsaved work becomes a version of its
   * own first, and the number of that version is returned.
   */
  async restore(version: number): Promise<number | undefined> {
    this.#requireValidJson();
    this.saving = true;
    try {
      const keptAs = this.draft.dirty ? await this.#put(this.draft.source) : undefined;
      await api.request('POST /api/workflows/:name/restore', {
        params: { name: this.name },
        body: { version },
      });
      await this.refresh();
      this.continueWith(this.latest.definition);
      return keptAs;
    } finally {
      this.saving = false;
    }
  }

  async refresh(): Promise<void> {
    await this.receive(await fetchWorkflow(this.name));
  }

  /** Takes in a reading of the latest version, and notices if a save whose reply was lost did arrive. */
  async receive(fetched: WorkflowDetail): Promise<void> {
    const { base, unconfirmed } = this.draft;
    if (unconfirmed.length > 0 && fetched.version > base.version) {
      const { version, definition } =
        fetched.version === base.version + 1 ? fetched : await fetchWorkflow(this.name, base.version + 1);
      if (unconfirmed.some((sent) => isSameJson(sent, definition)))
        this.draft.markSaved(base, { version, definition });
    }
    if (fetched.version >= this.latest.version) this.latest = fetched;
  }

  #requireValidJson(): void {
    if (this.draft.invalidJson !== undefined)
      throw new Error('The JSON cannot be read yet. Mend it or discard it, then save.');
  }

  async #put(definition: unknown, over?: number): Promise<number> {
    const headers = over === undefined ? undefined : { 'if-match': String(over) };
    const request = { params: { name: this.name }, headers, body: definition as Definition };
    return (await api.request('PUT /api/workflows/:name', request)).version;
  }

  /** Goes on from the latest saved version with this definition. Undo brings back the one before. */
  continueWith(definition: unknown): void {
    this.draft.rebase({ version: this.latest.version, definition: this.latest.definition }, definition);
    this.conflict = false;
  }
}

export const [getEditor, setEditor] = createContext<Editor>();
