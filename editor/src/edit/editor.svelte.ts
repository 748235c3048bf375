import type { WorkflowDetail } from '@statewright/api';
import { ApiError } from '@statewright/api/client';
import { compile, hasErrors, validate, type Definition, type Finding } from '@statewright/engine/internal';
import { createContext } from 'svelte';
import type { Selection } from '../canvas/links.ts';
import { freeName, get, set, type Path } from '../canvas/json.ts';
import type { Point } from '../canvas/layout/geometry.ts';
import { api, session } from '../shell/session.svelte.ts';
import { Catalog } from './catalog.svelte.ts';
import { Draft } from './draft.svelte.ts';
import {
  addState,
  connect,
  deleteState,
  moveState,
  newEventName,
  rename,
  stateNames,
} from './model/edits.ts';
import { pinAll, steadied } from './model/pin.ts';
import { Stash } from './model/stash.ts';

export type Tab = 'inspect' | 'json' | 'simulate' | 'what-if';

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
  tab = $state<Tab>('inspect');
  /** Trails the draft by a moment, so that a large workflow is not validated at every key. */
  checked = $state.raw<unknown>();
  /** The finding that was last asked for: its field is revealed, and its path drawn. */
  shown = $state.raw<Finding>();
  /** The selection is new, so its name is offered for typing over. */
  naming = $state(false);
  /** Counts selections. A rename is none, so the inspector keeps its focus and scroll through one. */
  selections = $state(0);
  #selection = $state.raw<Selection>();
  #group = $state.raw<string[]>([]);

  readonly findings = $derived.by(() => {
    const knownTools = this.catalog.tools.map((tool) => tool.name);
    return validate(this.checked, { name: this.name, children: this.catalog.children, knownTools });
  });
  /** Absent while there are errors. */
  readonly workflow = $derived.by(() =>
    hasErrors(this.findings) ? undefined : compile(this.checked as Definition, this.catalog.children),
  );

  constructor(latest: WorkflowDetail) {
    const { name, version, definition, children } = latest;
    const key = `statewright.unsaved.${JSON.stringify([session.me?.id, name])}`;
    this.name = name;
    this.latest = $state.raw(latest);
    this.catalog = new Catalog(children);
    this.draft = new Draft({ version, definition }, new Stash(key, sessionStorage, localStorage));
    this.checked = this.draft.definition;
  }

  /** Never something that an undo or the JSON pane has since removed. */
  get selection(): Selection | undefined {
    if (!this.#selection) return undefined;
    const { state, event } = this.#selection;
    const found = get(this.draft.definition, 'states', state);
    if (found === undefined) return undefined;
    return event === undefined || get(found, 'on', event) !== undefined ? this.#selection : { state };
  }

  /** The states that are selected together. There is then no `selection`. */
  get group(): string[] {
    return this.#group.filter((state) => get(this.draft.definition, 'states', state) !== undefined);
  }

  select(selection: Selection | undefined, { naming = false } = {}): void {
    this.#group = [];
    this.#selection = selection;
    this.selections++;
    this.shown = undefined;
    this.naming = naming;
    if (naming) this.tab = 'inspect';
  }

  selectStates(states: string[]): void {
    const [state, ...others] = states;
    this.select(state === undefined || others.length > 0 ? undefined : { state });
    if (others.length > 0) this.#group = states;
    if (this.tab === 'simulate') this.tab = 'inspect';
  }

  show(finding: Finding): void {
    const [section, state, key, event] = finding.segments.map(String);
    this.select(
      section === 'states' && state !== undefined
        ? { state, event: key === 'on' ? event : undefined }
        : undefined,
    );
    this.shown = finding;
    if (this.tab !== 'json') this.tab = 'inspect';
  }

  /** Typing in one field is one step to undo. */
  set(path: Path, value: unknown): void {
    const typingIn = document.activeElement?.closest('[data-typing]') ?? undefined;
    this.draft.change(set(this.draft.definition, path, value), typingIn);
  }

  rename(path: Path, from: string, to: string): void {
    const selection = this.selection;
    this.draft.change(rename(this.draft.definition, path, from, to));
    if (!selection || path[0] !== 'states') return;
    if (path.length === 1 && selection.state === from) this.#selection = { ...selection, state: to };
    if (path.length === 3 && path[1] === selection.state && path[2] === 'on' && selection.event === from) {
      this.#selection = { ...selection, event: to };
    }
  }

  /** A new state may only read, until its author says otherwise. With `from`, an edge leads to it. */
  addState(at?: Point, from?: string): void {
    const state = freeName('new_state', stateNames(this.draft.definition));
    let next = addState((at ? pinAll : steadied)(this.draft.definition), state, { allowed_tools: ['Read'] });
    if (at) next = moveState(next, state, at);
    if (from !== undefined) next = connect(next, from, newEventName(next, from), state);
    this.draft.change(next);
    this.select({ state }, { naming: true });
  }

  connect(state: string, to: string): void {
    const event = newEventName(this.draft.definition, state);
    this.draft.change(connect(steadied(this.draft.definition), state, event, to));
    this.select({ state, event }, { naming: true });
  }

  delete(selection = this.selection): void {
    const definition = steadied(this.draft.definition);
    const { state, event, field } = selection ?? {};
    if (state === undefined && this.group.length === 0) return;
    if (state === undefined) this.draft.change(this.group.reduce(deleteState, definition));
    else if (event !== undefined)
      this.draft.change(set(definition, ['states', state, 'on', event], undefined));
    else if (field !== undefined) this.draft.change(set(definition, ['states', state, field], undefined));
    else this.draft.change(deleteState(definition, state));
    this.select(undefined);
  }

  /** False when someone else has saved first. Nothing of either is then lost, and `conflict` is set. */
  async save(): Promise<boolean> {
    const { definition, base, dirty, unreadable } = this.draft;
    if (unreadable !== undefined)
      throw new Error('The JSON cannot be read yet. Mend it or discard it, then save.');
    if (!dirty) return true;
    this.saving = true;
    try {
      const { version } = await api.request('PUT /api/workflows/:name', {
        params: { name: this.name },
        headers: { 'if-match': String(base.version) },
        body: definition as Definition,
      });
      this.draft.saved(base, { version, definition });
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 412)) throw error;
      await this.refresh();
      this.conflict = true;
      return false;
    } finally {
      this.saving = false;
    }
    await this.refresh();
    return true;
  }

  async refresh(): Promise<void> {
    const fetched = await fetchWorkflow(this.name);
    if (fetched.version >= this.latest.version) this.latest = fetched;
  }

  /** Goes on from the latest saved version with this definition. Undo brings back the one before. */
  continueWith(definition: unknown): void {
    this.draft.takeUp({ version: this.latest.version, definition: this.latest.definition }, definition);
    this.conflict = false;
  }
}

export const [getEditor, setEditor] = createContext<Editor>();
