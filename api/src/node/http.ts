// The two requests that every tool call waits for: from the hook to the gateway, and from there to the store.
// Plain HTTP goes over a bare socket. Node's own client would be a third of the work of both the bridge and the gateway,
// and takes 10 ms to start.
import type { Socket } from 'node:net';
import { ResponseParser, type HttpResponse } from './response-parser.ts';

export type { HttpResponse };

export interface HttpRequest {
  method: 'GET' | 'POST';
  url: string;
  headers: Record<string, string>;
  text?: string;
  /** In milliseconds, for the whole exchange. */
  timeout: number;
}

/**
 * `unsent`: no connection could be made, so the server cannot have acted.
 * `stale`: a kept connection closed with no answer, as when the server drops it just as it is used again.
 */
type FailureKind = 'unsent' | 'stale' | 'timeout' | 'broken';

/** The request got no whole answer. The message says why in a few words. */
export class HttpFailure extends Error {
  readonly kind: FailureKind;

  constructor(kind: FailureKind, why: string) {
    super(why);
    this.kind = kind;
  }
}

function toFailure(error: NodeJS.ErrnoException | undefined, mayBeStale: boolean): HttpFailure {
  const why = error ? (error.code ?? error.message) : 'the connection was closed';
  if (error?.syscall === 'connect' || error?.syscall === 'getaddrinfo') return new HttpFailure('unsent', why);
  return new HttpFailure(mayBeStale ? 'stale' : 'broken', why);
}

interface Exchange {
  resolve(response: HttpResponse): void;
  reject(failure: HttpFailure): void;
}

/** Less than the 5 s after which many servers close an idle connection. */
const MAX_IDLE_MS = 4000;

/** By host and port. */
const idleConnections = new Map<string, Connection>();

/** Carries one exchange at a time. An idle one keeps no process alive. */
class Connection {
  readonly #host: string;
  readonly #socket: Socket;
  #current: (Exchange & { parser: ResponseParser }) | undefined;
  /** When its last exchange ended. Cleared by the first byte of the next answer. */
  #idleSince: number | undefined;

  static open(url: URL): Connection {
    const idle = idleConnections.get(url.host);
    idleConnections.delete(url.host);
    if (idle && Date.now() - (idle.#idleSince ?? 0) < MAX_IDLE_MS) return idle;
    idle?.close();
    return new Connection(url);
  }

  constructor({ host, hostname, port }: URL) {
    this.#host = host;
    const buffer = Buffer.allocUnsafeSlow(64 * 1024);
    this.#socket = process.getBuiltinModule('node:net').connect({
      host: hostname.startsWith('[') ? hostname.slice(1, -1) : hostname,
      port: Number(port || 80),
      noDelay: true,
      // Read straight into a buffer, which spares the start of a stream.
      onread: { buffer, callback: (size) => this.#receive(buffer.toString('latin1', 0, size)) },
    });
    this.#socket.on('error', (error) => this.close(error)).on('end', () => this.#end());
    // The timer of each request keeps the process alive.
    this.#socket.unref();
  }

  send(request: string, exchange: Exchange): void {
    this.#current = { parser: new ResponseParser(), ...exchange };
    // Node would hold an early write back itself, but at a higher cost to a new process.
    if (this.#socket.connecting) this.#socket.on('connect', () => this.#socket.write(request));
    else this.#socket.write(request);
  }

  close(error?: Error): void {
    if (idleConnections.get(this.#host) === this) idleConnections.delete(this.#host);
    this.#socket.destroy();
    this.#current?.reject(toFailure(error, this.#idleSince !== undefined));
    this.#current = undefined;
  }

  #receive(bytes: string): boolean {
    this.#idleSince = undefined;
    try {
      if (!this.#current) throw new Error('nothing was asked');
      const { parser, resolve } = this.#current;
      const response = parser.push(bytes);
      if (!response) return true;
      this.#current = undefined;
      this.#idleSince = Date.now();
      if (parser.keepsAlive && !idleConnections.has(this.#host)) idleConnections.set(this.#host, this);
      else this.close();
      resolve(response);
    } catch (error) {
      this.close(error as Error);
    }
    return true;
  }

  #end(): void {
    const response = this.#current?.parser.close();
    if (response) this.#current?.resolve(response);
    this.close();
  }
}

/** Starts the exchange, and gives the function that breaks it off. */
type Send = (url: URL, request: HttpRequest, exchange: Exchange) => () => void;

const sendOnSocket: Send = (url, { method, headers, text = '' }, exchange) => {
  let head = `${method} ${url.pathname}${url.search} HTTP/1.1\r\nhost: ${url.host}\r\n`;
  for (const [name, value] of Object.entries(headers)) {
    if (value.includes('\r') || value.includes('\n')) throw new Error(`The header ${name} holds a line end.`);
    head += `${name}: ${value}\r\n`;
  }
  const connection = Connection.open(url);
  connection.send(`${head}content-length: ${Buffer.byteLength(text)}\r\n\r\n${text}`, exchange);
  return () => connection.close();
};

/** Beside TLS and a network, the cost of Node's client does not matter. */
const sendWithTls: Send = (url, { method, headers, text }, { resolve, reject }) => {
  const outgoing = process.getBuiltinModule('node:https').request(url, { method, headers }, (response) => {
    process
      .getBuiltinModule('node:stream/consumers')
      .text(response)
      .then(
        (body) => resolve({ status: response.statusCode ?? 0, text: body }),
        () => reject(toFailure(undefined, false)),
      );
  });
  let hasAnswer = false;
  outgoing.on('response', () => (hasAnswer = true));
  outgoing.on('error', (error) => reject(toFailure(error, outgoing.reusedSocket && !hasAnswer))).end(text);
  return () => outgoing.destroy();
};

/** Gives the response whatever its status, or throws an `HttpFailure`. Nothing is ever sent twice. */
export function sendHttp(request: HttpRequest): Promise<HttpResponse> {
  let starting: NodeJS.Immediate | undefined;
  let timer: NodeJS.Timeout | undefined;
  return new Promise<HttpResponse>((resolve, reject) => {
    const url = new URL(request.url);
    const abort = (url.protocol === 'https:' ? sendWithTls : sendOnSocket)(url, request, { resolve, reject });
    const giveUp = (): void => {
      reject(new HttpFailure('timeout', `no answer in ${Math.round(request.timeout / 100) / 10} s`));
      abort();
    };
    // The first timer of a process is slow to make, so that is done while the server works.
    starting = setImmediate(() => (timer = setTimeout(giveUp, request.timeout)));
  }).finally(() => {
    clearImmediate(starting);
    clearTimeout(timer);
  });
}
