import { HttpFailure, sendHttp, type HttpRequest, type HttpResponse } from '@statewright/api/node-http';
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

async function sendToGateway(gateway: string, request: HttpRequest): Promise<HttpResponse> {
  const began = Date.now();
  let isRepeat = false;
  try {
    return await sendHttp(request).catch((error: unknown) => {
      if (!(error instanceof HttpFailure) || error.kind !== 'stale') throw error;
      isRepeat = true;
      return sendHttp({ ...request, timeout: request.timeout - (Date.now() - began) });
    });
  } catch (error) {
    if (!(error instanceof HttpFailure)) throw error;
    throw new GatewayError(`The gateway at ${gateway} cannot be reached (${error.message}).`, {
      timedOut: error.kind === 'timeout',
      neverSent: error.kind === 'unsent' && !isRepeat,
    });
  }
}

/** One JSON request. Anything but a 2xx answer in JSON is a `GatewayError`. */
export async function requestJson(
  credentials: Credentials,
  { method, path, headers: ownHeaders, body: sent, timeout }: GatewayRequest,
): Promise<unknown> {
  if (!/^[!-~]+$/.test(credentials.key)) {
    throw new GatewayError('The key holds a space or a character that no key has.', { status: 401 });
  }
  const headers = {
    authorization: `Bearer ${credentials.key}`,
    accept: 'application/json, text/event-stream',
    ...(sent !== undefined && { 'content-type': 'application/json' }),
    ...ownHeaders,
  };
  const { status, text } = await sendToGateway(credentials.url, {
    method,
    url: credentials.url + path,
    timeout,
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
