import { request as http, type IncomingMessage } from 'node:http';
import { request as https } from 'node:https';
import { createInterface } from 'node:readline';
import { UsageError } from '../errors.ts';
import { ModelError } from './model.ts';

export const DEFAULT_OLLAMA_URL = 'http://127.0.0.1:11434';

/** A large model on a CPU can take many minutes to its first token. */
const IDLE_TIMEOUT_MS = 20 * 60_000;

/** Ollama's address as people write it: with or without a scheme, `/v1` or `/api`. */
export function parseOllamaUrl(typed: string): string {
  const whole = typed.includes('://') ? typed.trim() : `http://${typed.trim()}`;
  const url = URL.canParse(whole) ? new URL(whole) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:')
    throw new UsageError(`"${typed}" is not an Ollama address. It looks like ${DEFAULT_OLLAMA_URL}.`);
  return url.origin + url.pathname.replace(/(\/v1|\/api)?\/*$/, '');
}

/** Not `fetch`, which gives up on any server that takes five minutes to answer. */
export function sendOllamaRequest(
  url: string,
  path: string,
  body: unknown,
  signal?: AbortSignal,
): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    const request = (url.startsWith('https:') ? https : http)(
      url + path,
      {
        method: body === undefined ? 'GET' : 'POST',
        headers: { 'content-type': 'application/json' },
        timeout: IDLE_TIMEOUT_MS,
        agent: false,
        signal,
      },
      resolve,
    );
    request.on('timeout', () => request.destroy(new Error('it sent nothing for 20 minutes')));
    request.on('error', (error: NodeJS.ErrnoException) =>
      reject(
        new ModelError(
          'busy',
          `Ollama does not answer at ${url} (${error.code ?? error.message}).`,
          'Start it with "ollama serve", or give its address with --ollama-url or OLLAMA_URL.',
        ),
      ),
    );
    request.end(JSON.stringify(body));
  });
}

export async function* readLines(response: IncomingMessage): AsyncGenerator<string> {
  for await (const line of createInterface({ input: response, crlfDelay: Infinity }))
    if (line.trim()) yield line;
}
