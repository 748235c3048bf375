import { setTimeout as sleep } from 'node:timers/promises';
import type { EmitEvent } from '../events.ts';
import { createEchoModel, ECHO_MODEL } from '../model/echo.ts';
import {
  ModelError,
  UnsupportedFeatureError,
  type ModelApi,
  type ModelProfile,
  type ModelReply,
  type ModelRequest,
  type StandInModel,
} from '../model/model.ts';
import { loadModelApi } from '../model/servers.ts';
import type { RunnerSettings } from '../settings.ts';
import { toChatMessages, jsonByteLength, trimExchanges, type Exchange } from './conversation.ts';
import type { RunContext } from './run-context.ts';

/** A cautious estimate for code. If a prompt is too long all the same, the server refuses it and it is trimmed again. */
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
  readonly #profiles = new Map<string, ModelProfile>();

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
    const api = await loadModelApi(route.server.kind);
    let profile: ModelProfile | undefined;
    let retries = 0;
    for (let nudged = 0; ;) {
      // The same prompt would give the same unparsable reply, so each retry adds a different message.
      const nudge = nudged > 0 ? [{ told: `${TRY_AGAIN} (Try ${nudged + 1}.)` }] : [];
      try {
        if (!profile) {
          profile = await this.#getProfile(api, request);
          this.#fitToContext(request, profile, exchanges);
        }
        return await api.sendChat(
          { ...request, messages: [...request.messages, ...toChatMessages([...exchanges, ...nudge])] },
          profile,
        );
      } catch (error) {
        signal.throwIfAborted();
        if (!(error instanceof ModelError)) throw error;
        if (profile && this.#adaptRequest(error, profile, exchanges)) continue;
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

  async #getProfile(api: ModelApi, { route, signal }: ModelRequest): Promise<ModelProfile> {
    const key = `${route.server.url} ${route.model}`;
    const profile = this.#profiles.get(key) ?? (await api.inspectModel(route, signal));
    if (this.#settings.toolMode === 'raw') profile.unsupported.add('tools');
    this.#profiles.set(key, profile);
    return profile;
  }

  #fitToContext(
    { route, messages, tools }: ModelRequest,
    profile: ModelProfile,
    exchanges: Exchange[],
  ): void {
    const context = Math.min(route.numCtx, profile.contextTokens ?? Infinity);
    const tokens = context - Math.min(route.numPredict, context / 4);
    const room = tokens * BYTES_PER_TOKEN - jsonByteLength([messages, tools]);
    // Trim well below the limit. The next steps then share a prefix, which the server has cached.
    if (jsonByteLength(exchanges) > room) this.#trim(exchanges, room * 0.7);
  }

  /** Changes the request so that the fault cannot come again, if there is a way. */
  #adaptRequest(error: ModelError, { unsupported }: ModelProfile, exchanges: Exchange[]): boolean {
    if (error.fault === 'overflow') return this.#trim(exchanges, jsonByteLength(exchanges) / 2);
    if (!(error instanceof UnsupportedFeatureError) || unsupported.has(error.feature)) return false;
    if (error.feature === 'tools' && this.#settings.toolMode === 'native') return false;
    unsupported.add(error.feature);
    const instead = error.feature === 'tools' ? 'It is asked for JSON instead.' : 'Going on without it.';
    this.#emit({ event: 'notice', kind: 'model', message: `${error.message} ${instead}` });
    return true;
  }

  #trim(exchanges: Exchange[], bytes: number): boolean {
    const cut = trimExchanges(exchanges, bytes);
    if (cut)
      this.#emit({ event: 'notice', kind: 'context', message: `The context is full. Dropped ${cut}.` });
    return cut !== undefined;
  }
}
