import { setTimeout as sleep } from 'node:timers/promises';
import type { EmitEvent } from '../events.ts';
import type { ModelCapabilities } from '../model/chat-body.ts';
import { createEchoModel, ECHO_MODEL } from '../model/echo.ts';
import {
  ModelError,
  type ModelReply,
  type ModelRequest,
  type ModelRoute,
  type StandInModel,
} from '../model/model.ts';
import { sendChat } from '../model/ollama.ts';
import type { RunnerSettings } from '../settings.ts';
import { toChatMessages, jsonByteLength, trimExchanges, type Exchange } from './conversation.ts';
import type { RunContext } from './run-context.ts';

/** A cautious estimate for code. If a prompt is too long all the same, Ollama refuses it and it is trimmed again. */
const BYTES_PER_TOKEN = 3;
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 30_000;
const TRY_AGAIN = 'Your last reply could not be processed. Make one short tool call.';

/** Sends requests to models. It retries or simplifies a request that fails, and throws a `ModelError` when that does not help. */
export class ModelClient {
  readonly #settings: RunnerSettings;
  readonly #emit: EmitEvent;
  readonly #standIn?: StandInModel;
  readonly #echo = createEchoModel();
  readonly #capabilities = new Map<string, ModelCapabilities>();

  constructor({ settings, emit, standIn }: RunContext) {
    this.#standIn = standIn;
    this.#settings = settings;
    this.#emit = emit;
  }

  /** The request's messages open the conversation, and the exchanges follow. Those may be trimmed in place. */
  async requestReply(request: ModelRequest, exchanges: Exchange[]): Promise<ModelReply> {
    const { route, signal } = request;
    if (this.#standIn) return this.#standIn(request);
    if (route.model === ECHO_MODEL) return this.#echo(request);
    const capabilities = this.#getCapabilities(route);
    const tokens = route.numCtx - Math.min(route.numPredict, route.numCtx / 4);
    const room = tokens * BYTES_PER_TOKEN - jsonByteLength([request.messages, request.tools]);
    // Trim well below the limit. The next steps then share a prefix, which Ollama has cached.
    if (jsonByteLength(exchanges) > room) this.#trim(exchanges, room * 0.7);
    let retries = 0;
    for (let nudged = 0; ;) {
      // The same prompt would give the same unparsable reply, so each retry adds a different message.
      const nudge = nudged > 0 ? [{ told: `${TRY_AGAIN} (Try ${nudged + 1}.)` }] : [];
      try {
        return await sendChat(
          { ...request, messages: [...request.messages, ...toChatMessages([...exchanges, ...nudge])] },
          capabilities,
        );
      } catch (error) {
        signal.throwIfAborted();
        if (!(error instanceof ModelError)) throw error;
        if (this.#adaptRequest(error, capabilities, exchanges)) continue;
        if ((error.fault !== 'busy' && error.fault !== 'broken') || retries >= this.#settings.maxRetries)
          throw error;
        if (error.fault === 'broken') nudged++;
        const message = `${error.message} Trying again (${++retries} of ${this.#settings.maxRetries}).`;
        this.#emit({ event: 'notice', kind: 'retry', message });
        if (error.fault === 'busy')
          await sleep(Math.min(FIRST_WAIT_MS * 2 ** (retries - 1), LONGEST_WAIT_MS), undefined, { signal });
      }
    }
  }

  #getCapabilities({ model, url }: ModelRoute): ModelCapabilities {
    const key = `${url} ${model}`;
    const capabilities = this.#capabilities.get(key) ?? {
      tools: this.#settings.toolMode !== 'raw',
      thinking: true,
    };
    this.#capabilities.set(key, capabilities);
    return capabilities;
  }

  /** Changes the request so that the fault cannot come again, if there is a way. */
  #adaptRequest(
    { fault, message }: ModelError,
    capabilities: ModelCapabilities,
    exchanges: Exchange[],
  ): boolean {
    if (fault === 'overflow') return this.#trim(exchanges, jsonByteLength(exchanges) / 2);
    if (fault === 'no_tools' && capabilities.tools && this.#settings.toolMode === 'auto') {
      capabilities.tools = false;
      this.#emit({
        event: 'notice',
        kind: 'model',
        message: `${message} Its replies are held to a JSON schema instead.`,
      });
      return true;
    }
    if (fault === 'no_thinking' && capabilities.thinking) {
      capabilities.thinking = false;
      this.#emit({ event: 'notice', kind: 'model', message: `${message} Going on without it.` });
      return true;
    }
    return false;
  }

  #trim(exchanges: Exchange[], bytes: number): boolean {
    const cut = trimExchanges(exchanges, bytes);
    if (cut)
      this.#emit({ event: 'notice', kind: 'context', message: `The context is full. Dropped ${cut}.` });
    return cut !== undefined;
  }
}
