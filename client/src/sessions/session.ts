import type { HookReply, HookRequest } from '@statewright/api';
import type { Facts } from '@statewright/engine/internal';
import type { LocalContext } from '../context.ts';
import { findSessionProject, type SessionPaths } from '../facts.ts';
import { postHookRequest } from '../gateway.ts';
import { GatewayError } from '../http.ts';
import type { Project } from '../project.ts';
import { chooseTimeoutMs, expectsWorkflow, findOwedReport, QUIET_MS, type AnswerNeed } from './outage.ts';
import { addToOutbox, flushOutbox } from './outbox.ts';
import type { Report, SessionCache } from './store.ts';
import { CLIENT_VERSION } from '../version.ts';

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

/** A reply without the fields that only the cache needs. */
export type GatewayReply = Omit<HookReply, 'pinned' | 'capture'>;

/** A fault carries no verdict: the handler of each event decides what it means. */
export type Delivery = { reply: GatewayReply } | { fault: unknown };

/** Not `performance.now`, whose first use would cost a hook a millisecond. */
const uptimeMs = (): number => process.uptime() * 1000;

/** A host's session during one event: where it works, what is cached about it, and its way to the gateway. */
export class Session {
  readonly context: LocalContext;
  readonly options: SessionOptions;
  readonly project: Project;
  #cache: SessionCache;
  /** One event may send several requests, and they share one time limit. */
  #waitedMs = 0;

  constructor(options: SessionOptions, context: LocalContext) {
    const ref = { host: options.host, session: options.id };
    this.context = context;
    this.options = options;
    this.project = findSessionProject(options, context);
    this.#cache = { root: '', ...context.sessions.read(ref), ...ref };
    this.remember({ root: this.project.root, process: options.process ?? this.#cache.process });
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
    return {
      host,
      session,
      actor,
      project: this.project.root,
      client: CLIENT_VERSION,
      watches: true,
      ...wants,
      ...report,
    };
  }

  /** Sends the outbox and then the report, and caches the reply. */
  async send(report: Report, { need = 'optional' }: { need?: AnswerNeed } = {}): Promise<Delivery> {
    const { context } = this;
    const began = uptimeMs();
    try {
      const key = context.transport.keyHash();
      const knownPinned = context.sessions.isPinned(key);
      const pinned = knownPinned ?? context.transport.looksPinned();
      this.remember({ key, governed: this.#cache.governed ?? (pinned || undefined) });
      const deadline = began + chooseTimeoutMs(this.#cache, report, need, context) - this.#waitedMs;
      const getTimeLeftMs = (): number => Math.round(deadline - uptimeMs());
      const earlierNotes = await flushOutbox(context, this.#cache, getTimeLeftMs);
      this.#cache = { ...this.#cache, unsent: [] };
      const reply = await postHookRequest(context.transport, this.toRequest(report), getTimeLeftMs());
      if (reply.pinned !== knownPinned) ignoreDiskFault(() => context.sessions.setPinned(key, reply.pinned));
      return { reply: { ...this.#cacheReply(report, reply), notes: [...earlierNotes, ...reply.notes] } };
    } catch (fault) {
      this.#recordFault(report, fault, need);
      return { fault };
    } finally {
      this.#waitedMs += uptimeMs() - began;
    }
  }

  #cacheReply(report: Report, { pinned, capture, ...reply }: HookReply): GatewayReply {
    const { loadingCall } = this.#cache;
    const overlapsLoad =
      report.event === 'result' ? report.id !== loadingCall : ['call', 'tree'].includes(report.event);
    const isLoading = loadingCall !== undefined && overlapsLoad && !reply.governed;
    this.remember({
      governed: reply.governed || pinned || isLoading,
      loadingCall: isLoading ? loadingCall : undefined,
      capture,
      // A count that no limit bounds is never shown, and keeping it would rewrite the file on every call.
      run: reply.run?.max_iterations === null ? { ...reply.run, iteration: 0 } : reply.run,
      knownTrees: reply.known_trees,
      quietUntil: undefined,
    });
    return reply;
  }

  #recordFault(report: Report, fault: unknown, need: AnswerNeed): void {
    const { context } = this;
    // A parallel call may have loaded a workflow while this one waited.
    this.#cache = { ...this.#cache, ...context.sessions.read(this.#cache) };
    if (fault instanceof GatewayError && fault.timedOut)
      this.remember({ quietUntil: context.now() + QUIET_MS });
    if (!this.governed && expectsWorkflow(this.#cache, report, fault, context))
      this.remember({ governed: true });
    const owed = this.governed && findOwedReport(report, fault, need);
    if (owed) ignoreDiskFault(() => addToOutbox(context, this.#cache, this.toRequest(owed)));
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
