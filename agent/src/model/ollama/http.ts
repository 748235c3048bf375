import { request as http, type IncomingMessage } from 'node:http';
import { request as https } from 'node:https';
import { createInterface } from 'node:readline';
import { text as readAll } from 'node:stream/consumers';
import { toAuthorization } from '../credentials.ts';
import { IDLE_TIMEOUT_MS, LOOKUP_TIMEOUT_MS } from '../faults.ts';
import { ModelError, type ModelServer } from '../model.ts';

const createUnreachableError = ({ url }: ModelServer, error: NodeJS.ErrnoException): ModelError =>
  new ModelError(
    'busy',
    `Ollama does not answer at ${url} (${error.code ?? error.message}).`,
    'Start it with "ollama serve", or give its address with --ollama-url or OLLAMA_URL.',
  );

/** Not `fetch`, which gives up on any server that takes five minutes to answer. */
export function sendOllamaRequest(
  server: ModelServer,
  path: string,
  body: unknown,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  const authorization = toAuthorization(server);
  return new Promise((resolve, reject) => {
    const request = (server.url.startsWith('https:') ? https : http)(
      server.url + path,
      {
        method: body === undefined ? 'GET' : 'POST',
        headers: { 'content-type': 'application/json', ...(authorization && { authorization }) },
        timeout: IDLE_TIMEOUT_MS,
        agent: false,
        signal,
      },
      resolve,
    );
    request.on('timeout', () => request.destroy(new Error('it sent nothing for 20 minutes')));
    request.on('error', (error) => reject(createUnreachableError(server, error)));
    request.end(JSON.stringify(body));
  });
}

/** The whole reply to a request that runs no model. */
export async function lookUp(
  server: ModelServer,
  path: string,
  body?: object,
  signal = AbortSignal.timeout(LOOKUP_TIMEOUT_MS),
): Promise<{ status: number; text: string }> {
  const response = await sendOllamaRequest(server, path, body, signal);
  const text = await readAll(response).catch((error: Error) => {
    throw createUnreachableError(server, error);
  });
  return { status: response.statusCode ?? 0, text };
}

export async function* readLines(response: IncomingMessage): AsyncGenerator<string> {
  for await (const line of createInterface({ input: response, crlfDelay: Infinity }))
    if (line.trim()) yield line;
}
