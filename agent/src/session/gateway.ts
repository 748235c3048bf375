import {
  ApiError,
  type AttachedRun,
  type ApiClient,
  type RunnerRunState,
  type RunnerEvent,
  type RunnerInput,
} from '@statewright/api';
import { compile, MAIN_ACTOR, type CostReport, type Run, type Workflow } from '@statewright/engine/internal';
import { setTimeout as sleep } from 'node:timers/promises';
import type { AgentEvent } from '../events.ts';
import type { RunSession, InputResult } from './session.ts';

const REQUEST_TIMEOUT_MS = 60_000;
const RETRY_MS = 1000;
const OUTAGE_TRIES = 15;
const MAX_EVENTS_PER_REQUEST = 200;

export const isOutage = (error: unknown): boolean =>
  error instanceof ApiError && (error.status === 0 || error.status >= 502);

/** The engine's own steps are in the log already, and what files or output hold is kept only on request. */
function toLoggedEvent(event: AgentEvent, capture: boolean): RunnerEvent | undefined {
  if (/^(tool_call|guard_blocked|check|transition|approval_gate|question|result|report)$/.test(event.event))
    return undefined;
  if (capture) return { ...event };
  if (event.event === 'tool_result') return undefined;
  return 'preview' in event ? { ...event, preview: undefined } : { ...event };
}

export class GatewaySession implements RunSession {
  readonly id: string;
  readonly name: string;
  readonly url: string;
  readonly actor: string;
  readonly workflow: Workflow;
  proxy: RunSession['proxy'];
  readonly #api: ApiClient;
  #latest: RunnerRunState;
  #unsentEvents: RunnerEvent[] = [];

  private constructor(api: ApiClient, attached: AttachedRun & { actor?: string }) {
    this.id = attached.run_id;
    this.name = attached.workflow;
    this.url = attached.url;
    this.actor = attached.actor ?? MAIN_ACTOR;
    this.workflow = compile(attached.definition, attached.children);
    this.#api = api;
    this.#latest = attached;
  }

  static async attach(api: ApiClient, attached: AttachedRun & { actor?: string }): Promise<GatewaySession> {
    const session = new GatewaySession(api, attached);
    const listed = (await api.listTools()).filter(({ name }) => !name.startsWith('statewright_'));
    session.proxy = {
      tools: listed.map(({ name, description = '', inputSchema }) => ({
        name: `mcp__${name}`,
        description,
        parameters: inputSchema,
      })),
      async call({ tool, input }, signal) {
        await session.flush();
        const { content, isError } = await api.callTool(
          tool.replace(/^mcp__/, ''),
          { ...input, _session: attached.stamp },
          signal,
        );
        await session.#refresh(0, signal);
        return { output: content.map(({ type, text }) => text ?? `[${type}]`).join('\n'), ok: !isError };
      },
    };
    return session;
  }

  get run(): Run {
    return this.#latest.run;
  }

  async send(input: RunnerInput): Promise<InputResult> {
    await this.flush();
    const capture = this.workflow.meta.capture_output;
    const body = {
      ...input,
      actor: this.actor,
      ...(input.type === 'result' && !capture && { output: undefined }),
    };
    const post = () =>
      this.#api.request('POST /api/runner/runs/:id/inputs', {
        params: { id: this.id },
        body,
        signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
      });
    // Calls and results count once by their id. Anything else might be taken twice.
    const step = await (input.type === 'call' || input.type === 'result' ? retryDuringOutage(post) : post());
    this.#latest = step;
    return step;
  }

  async waitForReply(signal: AbortSignal): Promise<void> {
    const asked = this.run.pending?.number;
    await this.flush();
    while (this.run.status === 'waiting' && this.run.pending?.number === asked)
      await retryDuringOutage(() => this.#refresh(25, signal), Infinity, signal);
  }

  get decision(): RunSession['decision'] {
    const { approval } = this.#latest;
    if (!approval || approval.status === 'pending') return undefined;
    if (approval.status === 'voided') return 'voided';
    return { approved: approval.status === 'approved', note: approval.review_note ?? undefined };
  }

  async report(): Promise<CostReport> {
    await this.flush();
    return this.#api.request('GET /api/runner/runs/:id/report', { params: { id: this.id } });
  }

  async upload(name: string, content: Buffer): Promise<void> {
    const body = { name, content: content.toString('base64') };
    await retryDuringOutage(() =>
      this.#api.request('POST /api/runner/runs/:id/files', { params: { id: this.id }, body }),
    );
  }

  /** Queues one of the runner's own events for the run's log. It is sent before the next input. */
  record(event: AgentEvent): void {
    const kept = toLoggedEvent(event, Boolean(this.workflow.meta.capture_output));
    if (kept) this.#unsentEvents.push(kept);
  }

  async flush(): Promise<void> {
    while (this.#unsentEvents.length > 0) {
      const body = { events: this.#unsentEvents.splice(0, MAX_EVENTS_PER_REQUEST) };
      await retryDuringOutage(() =>
        this.#api.request('POST /api/runner/runs/:id/events', {
          params: { id: this.id },
          body,
          signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
        }),
      );
    }
  }

  async #refresh(seconds: number, signal: AbortSignal): Promise<void> {
    const latest = await this.#api.request('GET /api/runner/runs/:id', {
      params: { id: this.id },
      query: { wait_seconds: seconds },
      signal,
    });
    if (latest.seq >= this.#latest.seq) this.#latest = latest;
  }
}

/** Retries a request for long enough to get through a restart of the gateway. */
async function retryDuringOutage<T>(
  request: () => Promise<T>,
  tries = OUTAGE_TRIES,
  signal?: AbortSignal,
): Promise<T> {
  for (let tried = 1; ; tried++) {
    try {
      return await request();
    } catch (error) {
      if (!isOutage(error) || tried >= tries) throw error;
      await sleep(RETRY_MS, undefined, { signal });
    }
  }
}
