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
import type { Decision, Session, Taken } from './session.ts';

const REQUEST_MS = 60_000;
const RETRY_MS = 1000;
const OUTAGE_TRIES = 15;
const EVENTS_A_REQUEST = 200;

export const isOutage = (error: unknown): boolean =>
  error instanceof ApiError && (error.status === 0 || error.status >= 502);

/** The engine's own steps are in the log already, and what files or output hold is kept only on request. */
function forLog(event: AgentEvent, capture: boolean): RunnerEvent | undefined {
  if (/^(tool_call|guard_blocked|check|transition|approval_gate|question|result|report)$/.test(event.event))
    return undefined;
  if (capture) return { ...event };
  if (event.event === 'tool_result') return undefined;
  return 'preview' in event ? { ...event, preview: undefined } : { ...event };
}

export class GatewaySession implements Session {
  readonly id: string;
  readonly name: string;
  readonly url: string;
  readonly actor: string;
  readonly workflow: Workflow;
  proxy: Session['proxy'];
  readonly #api: ApiClient;
  #held: RunnerRunState;
  #unsent: RunnerEvent[] = [];

  private constructor(api: ApiClient, attached: AttachedRun & { actor?: string }) {
    this.id = attached.run_id;
    this.name = attached.workflow;
    this.url = attached.url;
    this.actor = attached.actor ?? MAIN_ACTOR;
    this.workflow = compile(attached.definition, attached.children);
    this.#api = api;
    this.#held = attached;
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
        await session.#read(0, signal);
        return { output: content.map(({ type, text }) => text ?? `[${type}]`).join('\n'), ok: !isError };
      },
    };
    return session;
  }

  get run(): Run {
    return this.#held.run;
  }

  async send(input: RunnerInput): Promise<Taken> {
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
        signal: AbortSignal.timeout(REQUEST_MS),
      });
    // Calls and results count once by their id. Anything else might be taken twice.
    const step = await (input.type === 'call' || input.type === 'result' ? throughOutage(post) : post());
    this.#held = step;
    return step;
  }

  async settled(signal: AbortSignal): Promise<void> {
    const asked = this.run.pending?.number;
    await this.flush();
    while (this.run.status === 'waiting' && this.run.pending?.number === asked)
      await throughOutage(() => this.#read(25, signal), Infinity, signal);
  }

  get decision(): Decision | undefined {
    const { approval } = this.#held;
    if (!approval || approval.status === 'pending') return undefined;
    return { approved: approval.status === 'approved', note: approval.review_note ?? undefined };
  }

  async report(): Promise<CostReport> {
    await this.flush();
    return this.#api.request('GET /api/runner/runs/:id/report', { params: { id: this.id } });
  }

  async upload(name: string, content: Buffer): Promise<void> {
    const body = { name, content: content.toString('base64') };
    await throughOutage(() =>
      this.#api.request('POST /api/runner/runs/:id/files', { params: { id: this.id }, body }),
    );
  }

  /** Queues one of the runner's own events for the run's log. It is sent before the next input. */
  record(event: AgentEvent): void {
    const kept = forLog(event, Boolean(this.workflow.meta.capture_output));
    if (kept) this.#unsent.push(kept);
  }

  async flush(): Promise<void> {
    while (this.#unsent.length > 0) {
      const body = { events: this.#unsent.splice(0, EVENTS_A_REQUEST) };
      await throughOutage(() =>
        this.#api.request('POST /api/runner/runs/:id/events', {
          params: { id: this.id },
          body,
          signal: AbortSignal.timeout(REQUEST_MS),
        }),
      );
    }
  }

  async #read(seconds: number, signal: AbortSignal): Promise<void> {
    const held = await this.#api.request('GET /api/runner/runs/:id', {
      params: { id: this.id },
      query: { wait_seconds: seconds },
      signal,
    });
    if (held.seq >= this.#held.seq) this.#held = held;
  }
}

/** Outlasts a restart of the gateway. */
async function throughOutage<T>(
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
