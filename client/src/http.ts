import type { IncomingMessage } from 'node:http';
import type { Credentials } from './credentials.ts';
import { isObject } from './json.ts';

export class GatewayError extends Error {
  /** Absent when the gateway gave no answer. */
  readonly status?: number;
  /** The JSON of the answer, if it had one. */
  readonly body?: unknown;
  readonly timedOut?: boolean;
  /** No connection could be made, so the gateway cannot have acted on the request. */
  readonly neverSent?: boolean;

  constructor(
    message: string,
    details: Pick<GatewayError, 'status' | 'body' | 'timedOut' | 'neverSent'> = {},
  ) {
    super(message);
    Object.assign(this, details);
  }
}

export interface GatewayRequest {
  method: 'GET' | 'POST';
  path: string;
  headers?: Record<string, string>;
  body?: unknown;
  /** In milliseconds, for the whole exchange. */
  timeout: number;
}

/** Not `fetch`, which takes several times longer to load than a hook takes to run. Node keeps the connection open. */
function sendRequest(
  credentials: Credentials,
  request: GatewayRequest,
): Promise<{ status: number; text: string }> {
  const { url, key } = credentials;
  const { method, path, body, timeout } = request;
  const http = url.startsWith('https:')
    ? process.getBuiltinModule('node:https')
    : process.getBuiltinModule('node:http');
  const headers = {
    authorization: `Bearer ${key}`,
    accept: 'application/json, text/event-stream',
    ...(body !== undefined && { 'content-type': 'application/json' }),
    ...request.headers,
  };
  return new Promise((resolve, reject) => {
    const fail = (why: string, details = {}): void => {
      clearTimeout(timer);
      reject(new GatewayError(`The gateway at ${url} cannot be reached (${why}).`, details));
    };
    const receive = (response: IncomingMessage): void => {
      const chunks: Buffer[] = [];
      response.on('data', (chunk: Buffer) => chunks.push(chunk));
      response.on('error', () => fail('the connection was closed'));
      response.on('end', () => {
        clearTimeout(timer);
        resolve({ status: response.statusCode ?? 0, text: Buffer.concat(chunks).toString() });
      });
    };
    let timedOut = false;
    const outgoing = http.request(url + path, { method, headers }, receive);
    const timer = setTimeout(() => {
      timedOut = true;
      fail(`no answer in ${Math.round(timeout / 100) / 10} s`, { timedOut });
      outgoing.destroy();
    }, timeout);
    const began = Date.now();
    outgoing.on('error', ({ code, message, syscall }: NodeJS.ErrnoException) => {
      // The gateway may have closed the kept connection just as it was used again.
      const wasStale = outgoing.reusedSocket && !timedOut && (code === 'ECONNRESET' || code === 'EPIPE');
      if (!wasStale)
        return fail(code ?? message, { neverSent: syscall === 'connect' || syscall === 'getaddrinfo' });
      clearTimeout(timer);
      sendRequest(credentials, { ...request, timeout: timeout - (Date.now() - began) }).then(
        resolve,
        (error: GatewayError) => reject(Object.assign(error, { neverSent: false })),
      );
    });
    outgoing.end(body === undefined ? undefined : JSON.stringify(body));
  });
}

/** One JSON request. Anything but a 2xx answer in JSON is a `GatewayError`. */
export async function requestJson(credentials: Credentials, request: GatewayRequest): Promise<unknown> {
  if (!/^[!-~]+$/.test(credentials.key)) {
    throw new GatewayError('The key holds a space or a character that no key has.', { status: 401 });
  }
  const { status, text } = await sendRequest(credentials, request);
  let body: unknown;
  try {
    body = JSON.parse(text);
  } catch {
    throw new GatewayError(`${credentials.url} answered ${status}, but not as a Statewright gateway.`, {
      status,
    });
  }
  if (status >= 200 && status < 300) return body;
  const said = isObject(body) && isObject(body.error) ? `: ${String(body.error.message)}` : '.';
  throw new GatewayError(`The gateway at ${credentials.url} answered ${status}${said}`, { status, body });
}
