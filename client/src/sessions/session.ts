import type { HookReply, HookRequest } from '@statewright/api';
import type { Facts, Place } from '@statewright/engine/internal';
import type { LocalContext } from '../context.ts';
import { resolvePlace, type SessionPaths } from '../facts.ts';
import { gatewayTimeoutMs, isBadRequest, postHookRequest } from '../gateway.ts';
import { GatewayError } from '../http.ts';
import { addToOutbox, flushOutbox } from './outbox.ts';
import type { SessionCache } from './store.ts';

export interface SessionOptions extends SessionPaths {
  host: string;
  /** A subagent gives its parent's id, and its own as `actor`. */
  id: string;
  actor?: string;
  /** The host's process id, if the host gives it. */
  process?: string;
  traits?: Pick<Facts, 'looseSubagents' | 'patchFollows'>;
  /** For hosts that apply a state's model or hide its tools. */
  wants?: Pick<HookRequest, 'snapshot' | 'tools'>;
}

type WithoutOrigin<T> = T extends unknown ? Omit<T, 'host' | 'session'> : never;

/** A request to the gateway, before the session adds who sends it. */
export type Report = WithoutOrigin<HookRequest>;

/** A reply without the fields that only the cache needs. */
export type GatewayReply = Omit<HookReply, 'pinned' | 'capture'>;

/** A fault carries no verdict: the handler of each event decides what it means. */
export type Delivery = { reply: GatewayReply } | { fault: unknown };

const QUIET_MS = 60_000;

/** Whether the gateway must get this report in the end, even if it cannot now. */
const mustBeDelivered = (report: Report): boolean =>
  report.event === 'result' || (report.event === 'start' && report.previous !== undefined);

/** A host's session during one event: where it works, what is cached about it, and its way to the gateway. */
export class Session {
  readonly context: LocalContext;
  readonly options: SessionOptions;
  readonly place: Place;
  #cache: SessionCache;

  constructor(options: SessionOptions, context: LocalContext) {
    const ref = { host: options.host, session: options.id };
    this.context = context;
    this.options = options;
    this.place = resolvePlace(options, context);
    this.#cache = { root: '', ...context.sessions.read(ref), ...ref };
    this.remember({ root: this.place.root, process: options.process });
  }

  get cache(): Readonly<SessionCache> {
    return this.#cache;
  }

  get governed(): boolean {
    return this.#cache.governed === true;
  }

  /** Stores the fields that differ from the cache. With `touch` it also makes this the most recent session. */
  remember(fields: Partial<SessionCache>, { touch = false } = {}): void {
    const changed = Object.entries(fields).filter(
      ([name, value]) => JSON.stringify(value) !== JSON.stringify(this.#cache[name as keyof SessionCache]),
    );
    if (changed.length === 0 && !touch) return;
    this.#cache = { ...this.#cache, ...fields };
    ignoreDiskFault(() => this.context.sessions.update(this.#cache, () => Object.fromEntries(changed)));
  }

  toRequest(report: Report): HookRequest {
    const { host, id: session, actor, wants } = this.options;
    return { host, session, actor, project: this.place.root, watches: true, ...wants, ...report };
  }

  /** Sends the outbox and then the report, and caches the reply. `urgent` waits in full even with no run. */
  async send(report: Report, { urgent = false } = {}): Promise<Delivery> {
    const { context } = this;
    try {
      const key = context.transport.keyHash();
      const timeout = this.#chooseTimeout(key, report, urgent);
      const earlierNotes = await flushOutbox(context, this.#cache, timeout);
      this.#cache = { ...this.#cache, unsent: [] };
      const { pinned, capture, ...reply } = await postHookRequest(
        context.transport,
        this.toRequest(report),
        timeout,
      );
      this.remember({
        governed: reply.governed || pinned,
        capture,
        // A count that no limit bounds is never shown, and keeping it would rewrite the file on every call.
        run: reply.run?.max_iterations === null ? { ...reply.run, iteration: 0 } : reply.run,
        knownTrees: reply.known_trees,
        quietUntil: undefined,
      });
      ignoreDiskFault(() => context.sessions.setPinned(key, pinned));
      return { reply: { ...reply, notes: [...earlierNotes, ...reply.notes] } };
    } catch (fault) {
      if (fault instanceof GatewayError && fault.timedOut)
        this.remember({ quietUntil: context.now() + QUIET_MS });
      if (mustBeDelivered(report) && this.governed && !isBadRequest(fault))
        ignoreDiskFault(() => addToOutbox(context, this.#cache, this.toRequest(report)));
      return { fault };
    }
  }

  #chooseTimeout(key: string, report: Report, urgent: boolean): number {
    const { context } = this;
    const { governed, unsent, quietUntil = 0 } = this.#cache;
    const pinned = context.sessions.isPinned(key) && !unsent?.length;
    this.remember({ key, governed: governed ?? (pinned || undefined) });
    const matters = urgent || this.governed;
    if (!matters && context.now() < quietUntil) throw new Error('The gateway does not answer.');
    const mayBeGoverned = report.event === 'call' ? governed === undefined : !!report.settings?.default;
    return gatewayTimeoutMs(context, matters || mayBeGoverned);
  }
}

/** A full disk must not undo the gateway's answer. Only a load insists on being recorded. */
function ignoreDiskFault(write: () => void): void {
  try {
    write();
  } catch {
    // The next event asks the gateway again.
  }
}
