// Claude Code and Codex can send a hook to a tool of an MCP server, which spares each call the start of a process.
import { createContext, errorMessage, watchWhileWaiting, type JsonObject } from '@statewright/client';
import { answerHook, describeSession, type HookHost } from '../answer-hook.ts';
import { asObject } from '../shared/payload.ts';
import { relayApproval, runsWaitCommand } from './approval-relay.ts';

export class HookServer {
  readonly #host: HookHost;
  readonly #context = createContext();
  /** One host process has one conversation at a time. */
  #watched: { session: string; stop(): void } | undefined;
  #relay: AbortController | undefined;

  constructor(host: HookHost) {
    this.#host = host;
  }

  /** The tool's result. The host takes an error as a failed hook, and refuses the call. */
  async answer({ arguments: input, _meta }: JsonObject): Promise<JsonObject> {
    try {
      const payload = this.#host.hook.restorePayload?.(asObject(input), asObject(_meta)) ?? asObject(input);
      const reply = await answerHook(this.#host, payload, this.#context);
      this.#startBackgroundWork(payload);
      // Claude Code would add even an empty object to its transcript.
      return { content: reply ? [{ type: 'text', text: JSON.stringify(reply) }] : [] };
    } catch (error) {
      return { isError: true, content: [{ type: 'text', text: `statewright-hook: ${errorMessage(error)}` }] };
    }
  }

  #startBackgroundWork(payload: JsonObject): void {
    if (payload.hook_event_name !== 'PreToolUse') return;
    const session = describeSession(this.#host, payload, this.#context);
    if (this.#watched?.session !== session.id) {
      this.#watched?.stop();
      this.#watched = {
        session: session.id,
        stop: watchWhileWaiting({ ...session, actor: undefined }, this.#context),
      };
    }
    if (!runsWaitCommand(asObject(payload.tool_input).command)) return;
    this.#relay?.abort();
    this.#relay = new AbortController();
    // If it fails, the command says that it cannot reach the gateway.
    relayApproval(session, this.#context, this.#relay.signal).catch(() => {});
  }
}
