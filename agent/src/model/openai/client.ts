import { isObject } from '@statewright/client';
import { OpenAI, type APIError, type ClientOptions } from 'openai';
import { Agent, fetch } from 'undici';
import { toAuthorization } from '../credentials.ts';
import { IDLE_TIMEOUT_MS } from '../faults.ts';
import type { ModelServer } from '../model.ts';

/** Node's own `fetch` gives up on any server that is silent for five minutes. */
const dispatcher = new Agent({ headersTimeout: IDLE_TIMEOUT_MS, bodyTimeout: IDLE_TIMEOUT_MS });

export class CompatibleClient extends OpenAI {
  constructor(server: ModelServer) {
    super({
      baseURL: server.url,
      // The library insists on a key. The header below replaces it, or removes it.
      apiKey: 'unused',
      // These would otherwise be read from the environment, and sent to any server or printed.
      adminAPIKey: null,
      organization: null,
      project: null,
      logLevel: 'off',
      // The runner retries by itself, and says so.
      maxRetries: 0,
      timeout: IDLE_TIMEOUT_MS,
      ...({ fetch, fetchOptions: { dispatcher } } as unknown as ClientOptions),
    });
    // Set here, since the constructor adds OPENAI_CUSTOM_HEADERS, which may be meant for another server.
    this._options.defaultHeaders = { Authorization: toAuthorization(server) ?? null };
  }

  /** The library keeps only a body's `error`. Older vLLM and other FastAPI servers explain themselves without one. */
  protected override makeStatusError(
    status: number,
    body: object,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    return super.makeStatusError(
      status,
      isObject(body) && body.error ? body : { error: body },
      text,
      headers,
    );
  }
}
