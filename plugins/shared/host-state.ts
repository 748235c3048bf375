// What an adapter must remember from one hook to the next, for hosts whose payloads leave something out.
import { shortHash, type Answer, type LocalContext } from '@statewright/client';
import { asObject, asText } from './payload.ts';

type HostState = {
  /** In a subagent's record: the conversation that started it. */
  parent?: string;
  /** Ids that we made for running calls, each with the key that its result will be known by. */
  openCalls?: [key: string, id: string][];
  /** Notes for the model that came with an event whose reply cannot carry them. */
  heldNotes?: string[];
  /** The agent's latest message, for a host that leaves it out of its stop event. */
  lastMessage?: string;
  /** The conversation is a fork whose origin is not known yet. */
  originUnknown?: boolean;
};

/** A host that never reports a result must not make the list grow for ever. */
const MAX_OPEN_CALLS = 64;
const MAX_HELD_NOTES = 10;

export class HostMemory {
  readonly #context: LocalContext;
  readonly #ref: { host: string; session: string };

  constructor(context: LocalContext, host: string, session: string) {
    this.#context = context;
    this.#ref = { host, session };
  }

  get state(): HostState {
    return this.#context.sessions.read(this.#ref)?.hostState ?? {};
  }

  /** A fault of the disk is ignored here. It is reported when a workflow is loaded. */
  update(change: (state: HostState) => HostState): void {
    try {
      this.#context.sessions.update(this.#ref, ({ hostState = {} }) => ({
        hostState: { ...hostState, ...change(hostState) },
      }));
    } catch {
      // A session with no run must go on.
    }
  }

  /** The top conversation of a chain of subagents. */
  findRootSession(): string {
    const { parent } = this.state;
    return parent
      ? new HostMemory(this.#context, this.#ref.host, parent).findRootSession()
      : this.#ref.session;
  }

  setParent(parent: string): void {
    if (parent !== this.#ref.session && this.state.parent !== parent) this.update(() => ({ parent }));
  }

  openCall(key: string, id: string): void {
    this.update(({ openCalls = [] }) => ({ openCalls: [...openCalls.slice(1 - MAX_OPEN_CALLS), [key, id]] }));
  }

  /** The id of the latest open call with this key. An earlier one may be a call that the person declined. */
  closeCall(key: string): string | undefined {
    let id: string | undefined;
    if (!this.state.openCalls?.length) return undefined;
    this.update(({ openCalls = [] }) => {
      id = openCalls.findLast(([openKey]) => openKey === key)?.[1];
      return { openCalls: openCalls.filter(([, openId]) => openId !== id) };
    });
    return id;
  }

  holdNotes({ notes }: Pick<Answer, 'notes'>): void {
    if (notes.length === 0) return;
    this.update(({ heldNotes = [] }) => ({
      heldNotes: [...new Set([...heldNotes, ...notes])].slice(-MAX_HELD_NOTES),
    }));
  }

  /** The notes that were held, followed by these. */
  takeNotes(notes: string[] = []): string[] {
    const { heldNotes = [] } = this.state;
    if (heldNotes.length > 0) this.update(() => ({ heldNotes: undefined }));
    return [...heldNotes, ...notes];
  }
}

/** For hosts that give a call no id. */
export const createCallId = ({ now }: LocalContext): string =>
  `call-${now().toString(36)}-${Math.random().toString(36).slice(2, 10)}`;

/** What we put before a command, and what a result's copy of the command may therefore begin with. */
const ENVIRONMENT_PREFIX = /^(?:(?:unset|export) -- (?:'[^']*'|\\'|[^';])*; )+/;

/** What a call and its result have in common, whether or not the host shows the result our rewritten input. */
export function toCallKey(tool: unknown, input: unknown): string {
  const { _session, command, ...rest } = asObject(input);
  const fields = Object.entries(rest).sort(([a], [b]) => (a < b ? -1 : 1));
  return shortHash(
    JSON.stringify([tool, asText(input), asText(command)?.replace(ENVIRONMENT_PREFIX, ''), fields]),
  );
}
