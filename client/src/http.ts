// HTTP by hand: loading `node:http` or `fetch` would take longer than all the rest of a hook call.
import { connect, type OnReadOpts, type Socket } from 'node:net';
import type { Credentials } from './credentials.ts';
import { isObject } from './json.ts';

/** `status` is absent when the gateway gave no answer. */
export class GatewayError extends Error {
  readonly status: number | undefined;
  readonly timedOut: boolean;

  constructor(message: string, status?: number, timedOut = false) {
    super(message);
    this.status = status;
    this.timedOut = timedOut;
  }
}

export interface GatewayRequest {
  method: 'GET' | 'POST';
  path: string;
  body?: unknown;
  /** In milliseconds, for the whole exchange. */
  timeout: number;
}

interface HttpResponse {
  status: number;
  text: string;
}

function openSocket({ protocol, hostname, port }: URL, receive: (data: Uint8Array) => void): Socket {
  // Read straight into a buffer, which spares the hook the start of a stream.
  const onread: OnReadOpts = {
    buffer: Buffer.allocUnsafeSlow(64 * 1024),
    callback: (size, buffer) => (receive(buffer.subarray(0, size)), true),
  };
  const host = hostname.replace(/^\[|\]$/g, '');
  if (protocol === 'http:') return connect({ host, port: Number(port || 80), noDelay: true, onread });
  const servername = /^[\d.]+$|:/.test(host) ? undefined : host;
  return process
    .getBuiltinModule('node:tls')
    .connect({ host, port: Number(port || 443), servername, ...{ onread } });
}

function decodeChunkedBody(body: Buffer): Buffer | undefined {
  const chunks: Buffer[] = [];
  for (let at = 0, end = body.indexOf('\r\n'); end >= 0; end = body.indexOf('\r\n', at)) {
    const size = parseInt(body.toString('latin1', at, end), 16);
    if (!(size > 0)) return size === 0 ? Buffer.concat(chunks) : undefined;
    chunks.push(body.subarray(end + 2, end + 2 + size));
    at = end + size + 4;
  }
  return undefined;
}

/** Undefined until the whole response is there. */
function parseResponse(received: Buffer, closed: boolean): HttpResponse | undefined {
  const split = received.indexOf('\r\n\r\n');
  if (split < 0) return undefined;
  const head = received.toString('latin1', 0, split);
  const rest = received.subarray(split + 4);
  const length = /^content-length: *(\d+)/im.exec(head)?.[1];
  const complete = length === undefined ? closed : rest.length >= Number(length);
  const body = /^transfer-encoding: *chunked/im.test(head)
    ? decodeChunkedBody(rest)
    : complete
      ? rest
      : undefined;
  return body && { status: Number(head.split(' ')[1]), text: body.toString() };
}

function sendRequest(
  { url, key }: Credentials,
  { method, path, body, timeout }: GatewayRequest,
): Promise<HttpResponse> {
  const target = new URL(url + path);
  const payload = body === undefined ? '' : JSON.stringify(body);
  const head = [
    `${method} ${target.pathname}${target.search} HTTP/1.1`,
    `Host: ${target.host}`,
    `Authorization: Bearer ${key}`,
    'Accept: application/json, text/event-stream',
    'Connection: close',
    ...(payload ? ['Content-Type: application/json', `Content-Length: ${Buffer.byteLength(payload)}`] : []),
  ];
  return new Promise((resolve, reject) => {
    let received = Buffer.alloc(0);
    const socket = openSocket(target, (data) => {
      received = Buffer.concat([received, data]);
      settle(false);
    });
    let fault = 'the connection was closed';
    const late = `no answer in ${timeout / 1000} s`;
    const timer = setTimeout(() => socket.destroy(new Error(late)), timeout);
    const settle = (closed: boolean): void => {
      const response = parseResponse(received, closed);
      if (!response && !closed) return;
      clearTimeout(timer);
      // The gateway closes it. Waiting for that, or doing it here, would slow the hook down.
      socket.unref();
      if (response) resolve(response);
      else
        reject(
          new GatewayError(`The gateway at ${url} cannot be reached (${fault}).`, undefined, fault === late),
        );
    };
    socket.on('error', (error: NodeJS.ErrnoException) => (fault = error.code ?? error.message));
    socket.on('close', () => settle(true));
    socket.write(`${head.join('\r\n')}\r\n\r\n${payload}`);
  });
}

/** One JSON request. Anything but a 2xx answer in JSON is a `GatewayError`. */
export async function requestJson(credentials: Credentials, options: GatewayRequest): Promise<unknown> {
  if (!/^[!-~]+$/.test(credentials.key)) {
    throw new GatewayError('The key holds a space or a character that no key has.', 401);
  }
  const { status, text } = await sendRequest(credentials, options);
  let body: unknown;
  try {
    body = JSON.parse(text);
  } catch {
    throw new GatewayError(
      `${credentials.url} answered ${status}, but not as a Statewright gateway.`,
      status,
    );
  }
  if (status >= 200 && status < 300) return body;
  const said = isObject(body) && isObject(body.error) ? `: ${String(body.error.message)}` : '.';
  throw new GatewayError(`The gateway at ${credentials.url} answered ${status}${said}`, status);
}
