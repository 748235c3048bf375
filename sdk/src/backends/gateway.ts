import {
  callGatewayTool,
  createTransport,
  currentMachine,
  GatewayError,
  gatewayTimeoutMs,
  loadCredentials,
  type Transport,
} from '@statewright/client';
import { setTimeout as sleep } from 'node:timers/promises';
import { unlessAborted } from '../abort.ts';
import type { Fields, SessionOptions } from '../types.ts';
import type { Backend, Reply } from './backend.ts';

/** Short, since a request that was given up on keeps the process alive until it is answered. */
const WAIT_SECONDS = 5;
const RETRY_MS = 1000;

/** What the SDK reads of a workflow tool's result. */
interface ToolReply {
  error?: string;
  code?: string;
  notes?: string[];
  status?: string;
  run_status?: string;
  review_note?: string;
}

const isOutage = (error: unknown): boolean => error instanceof GatewayError && (error.status ?? 500) >= 500;

/** A run at the gateway, which is driven through the same workflow tools that a host's agent calls. */
export class GatewayBackend implements Backend {
  readonly transport: Transport;
  readonly #options: SessionOptions;
  #stamp?: string;

  constructor(options: SessionOptions) {
    const { gateway, workflow } = options;
    if (gateway && !(gateway.url && gateway.key))
      throw new Error('The option "gateway" needs a url and a key.');
    const machine = currentMachine();
    const given = gateway && { STATEWRIGHT_GATEWAY_URL: gateway.url, STATEWRIGHT_API_KEY: gateway.key };
    machine.env = { ...machine.env, ...given };
    if (!loadCredentials(machine)) {
      throw new Error(
        `"${workflow}" names a workflow at a gateway, but no key is set. Set STATEWRIGHT_GATEWAY_URL and ` +
          'STATEWRIGHT_API_KEY. To run with no gateway, give a workflow file, or a template and "gateway: false".',
      );
    }
    this.transport = createTransport(machine);
    this.#options = options;
  }

  async start(stamp: string | undefined): Promise<void> {
    const { workflow: name, inputs, runId: run_id } = this.#options;
    this.#stamp = stamp;
    const { error } = await this.#call('statewright_load_workflow', { name, inputs, run_id });
    if (error) throw new Error(error);
  }

  async transition(request: { event: string; data?: Fields }) {
    const { error, status, notes = [] } = await this.#call('statewright_transition', request);
    return { refusal: error, pending: status === 'pending_approval', notes };
  }

  /** A person may take days, so the wait outlasts a restart of the gateway. */
  async waitForPerson(signal: AbortSignal): Promise<Reply> {
    const input = { wait_seconds: WAIT_SECONDS };
    for (;;) {
      const waiting = this.#call('statewright_await_approval', input, WAIT_SECONDS).catch(
        (error: unknown) => {
          if (!isOutage(error)) throw error;
        },
      );
      const reply = await unlessAborted(waiting, signal);
      if (reply?.status === 'pending_approval') continue;
      if (reply?.error && !reply.code?.startsWith('store_')) throw new Error(reply.error);
      // The tool does not wait for the answer to a question, so the session asks again.
      if (!reply?.run_status || reply.run_status === 'waiting') await unlessAborted(sleep(RETRY_MS), signal);
      if (reply?.run_status)
        return { approved: reply.status === 'approved', note: reply.review_note, notes: reply.notes ?? [] };
    }
  }

  async #call(tool: string, input: Fields, waitSeconds = 0): Promise<ToolReply> {
    const timeout = gatewayTimeoutMs(currentMachine()) + waitSeconds * 1000;
    const { text, isError } = await callGatewayTool(
      this.transport,
      tool,
      { ...input, _session: this.#stamp },
      timeout,
    );
    return isError && !text.startsWith('{') ? { error: text } : (JSON.parse(text) as ToolReply);
  }
}
