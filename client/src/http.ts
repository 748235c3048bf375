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

interface HttpRequest extends Required<Omit<GatewayRequest, 'body'>> {
  /** The gateway's address. */
  url: string;
  text?: string;
}

export interface HttpResponse {
  status: number;
  text: string;
}

export type SendRequest = (request: HttpRequest) => Promise<HttpResponse>;

/** With no cause, the connection closed before the answer was whole. */
export function unreachable(
  { url, timeout }: HttpRequest,
  cause?: NodeJS.ErrnoException | 'timeout',
): GatewayError {
  const explain = (why: string): string => `The gateway at ${url} cannot be reached (${why}).`;
  if (!cause) return new GatewayError(explain('the connection was closed'));
  if (cause === 'timeout')
    return new GatewayError(explain(`no answer in ${Math.round(timeout / 100) / 10} s`), { timedOut: true });
  const neverSent = cause.syscall === 'connect' || cause.syscall === 'getaddrinfo';
  return new GatewayError(explain(cause.code ?? cause.message), { neverSent });
}

/** Not `fetch`, which takes several times longer to load than a hook takes to run. Node keeps the connection open. */
export const sendRequest: SendRequest = (request) => {
  const { url, method, path, headers, text, timeout } = request;
  const http = url.startsWith('https:')
    ? process.getBuiltinModule('node:https')
    : process.getBuiltinModule('node:http');
  return new Promise((resolve, reject) => {
    const fail = (cause?: NodeJS.ErrnoException | 'timeout'): void => {
      clearTimeout(timer);
      reject(unreachable(request, cause));
    };
    const receive = (response: IncomingMessage): void => {
      const chunks: Buffer[] = [];
      response.on('data', (chunk: Buffer) => chunks.push(chunk));
      response.on('error', () => fail());
      response.on('end', () => {
        clearTimeout(timer);
        resolve({ status: response.statusCode ?? 0, text: Buffer.concat(chunks).toString() });
      });
    };
    let timedOut = false;
    const outgoing = http.request(url + path, { method, headers }, receive);
    const timer = setTimeout(() => {
      timedOut = true;
      fail('timeout');
      outgoing.destroy();
    }, timeout);
    const began = Date.now();
    outgoing.on('error', (error: NodeJS.ErrnoException) => {
      // The gateway may have closed the kept connection just as it was used again.
      const wasStale = outgoing.reusedSocket && !timedOut && /^(ECONNRESET|EPIPE)$/.test(error.code ?? '');
      if (!wasStale) return fail(error);
      clearTimeout(timer);
      sendRequest({ ...request, timeout: timeout - (Date.now() - began) }).then(
        resolve,
        (again: GatewayError) => reject(Object.assign(again, { neverSent: false })),
      );
    });
    outgoing.end(text);
  });
};

/** One JSON request. Anything but a 2xx answer in JSON is a `GatewayError`. */
export async function requestJson(
  credentials: Credentials,
  { body: sent, ...request }: GatewayRequest,
  send = sendRequest,
): Promise<unknown> {
  if (!/^[!-~]+$/.test(credentials.key)) {
    throw new GatewayError('The key holds a space or a character that no key has.', { status: 401 });
  }
  const headers = {
    authorization: `Bearer ${credentials.key}`,
    accept: 'application/json, text/event-stream',
    ...(sent !== undefined && { 'content-type': 'application/json' }),
    ...request.headers,
  };
  const { status, text } = await send({
    ...request,
    url: credentials.url,
    headers,
    text: JSON.stringify(sent),
  });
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
