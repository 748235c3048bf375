import { setTimeout as sleep } from 'node:timers/promises';
import type { Emit } from '../events.ts';
import type { Abilities } from '../model/chat-body.ts';
import { createEcho, ECHO } from '../model/echo.ts';
import { ModelError, type Reply, type Request, type Route, type StandIn } from '../model/model.ts';
import { chat } from '../model/ollama.ts';
import type { Settings } from '../settings.ts';
import { messagesOf, sizeOf, trim, type Exchange } from './conversation.ts';
import type { Work } from './work.ts';

/** On the low side for code. Where it is too high, Ollama's refusal corrects it. */
const BYTES_A_TOKEN = 3;
const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 30_000;
const TRY_AGAIN = 'Your last reply could not be processed. Make one short tool call.';

/** Asks models, and works round what can be worked round. What it cannot, it throws as a `ModelError`. */
export class Models {
  readonly #settings: Settings;
  readonly #emit: Emit;
  readonly #standIn?: StandIn;
  readonly #echo = createEcho();
  readonly #abilities = new Map<string, Abilities>();

  constructor({ settings, emit, standIn }: Work) {
    this.#standIn = standIn;
    this.#settings = settings;
    this.#emit = emit;
  }

  /** The request's messages open the conversation, and the exchanges follow. Those may be trimmed in place. */
  async ask(request: Request, exchanges: Exchange[]): Promise<Reply> {
    const { route, signal } = request;
    if (this.#standIn) return this.#standIn(request);
    if (route.model === ECHO) return this.#echo(request);
    const can = this.#abilitiesOf(route);
    const tokens = route.numCtx - Math.min(route.numPredict, route.numCtx / 4);
    const room = tokens * BYTES_A_TOKEN - sizeOf([request.messages, request.tools]);
    // Well below the limit, so that the next steps keep their prefix and Ollama its cache.
    if (sizeOf(exchanges) > room) this.#trim(exchanges, room * 0.7);
    let retries = 0;
    for (let nudged = 0; ;) {
      // A model that trips Ollama's parser does so again on the same prompt.
      const nudge = nudged > 0 ? [{ told: `${TRY_AGAIN} (Try ${nudged + 1}.)` }] : [];
      try {
        return await chat(
          { ...request, messages: [...request.messages, ...messagesOf([...exchanges, ...nudge])] },
          can,
        );
      } catch (error) {
        signal.throwIfAborted();
        if (!(error instanceof ModelError)) throw error;
        if (this.#adapt(error, can, exchanges)) continue;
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

  #abilitiesOf({ model, url }: Route): Abilities {
    const key = `${url} ${model}`;
    const can = this.#abilities.get(key) ?? { tools: this.#settings.toolMode !== 'raw', thinking: true };
    this.#abilities.set(key, can);
    return can;
  }

  /** Changes the request so that the fault cannot come again, if there is a way. */
  #adapt({ fault, message }: ModelError, can: Abilities, exchanges: Exchange[]): boolean {
    if (fault === 'overflow') return this.#trim(exchanges, sizeOf(exchanges) / 2);
    if (fault === 'no_tools' && can.tools && this.#settings.toolMode === 'auto') {
      can.tools = false;
      this.#emit({
        event: 'notice',
        kind: 'model',
        message: `${message} Its replies are held to a JSON schema instead.`,
      });
      return true;
    }
    if (fault === 'no_thinking' && can.thinking) {
      can.thinking = false;
      this.#emit({ event: 'notice', kind: 'model', message: `${message} Going on without it.` });
      return true;
    }
    return false;
  }

  #trim(exchanges: Exchange[], bytes: number): boolean {
    const cut = trim(exchanges, bytes);
    if (cut)
      this.#emit({ event: 'notice', kind: 'context', message: `The context is full. Dropped ${cut}.` });
    return cut !== undefined;
  }
}
