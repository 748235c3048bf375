// Browsers load this module on the first page, so it imports no library.
import type { RequestOf, ResponseOf, RouteName } from './routes/index.ts';
import type { ErrorBody, List } from './schemas/common.ts';
import type { StreamEvent } from './schemas/operations.ts';
import { readEvents } from './sse.ts';

export { logOf } from './log.ts';
export { pages } from './pages.ts';
export * from './roles.ts';

/** The gateway's refusal. `status` is 0 when no answer came. */
export class ApiError extends Error {
  readonly status: number;
  readonly code: string;
  readonly details: unknown;

  constructor(status: number, { code, message, details }: ErrorBody['error']) {
    super(message);
    this.status = status;
    this.code = code;
    this.details = details;
  }
}

export interface ClientOptions {
  /** Empty in a page that the gateway serves. */
  url: string;
  token?: string | (() => string | undefined);
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

interface Extras {
  headers?: Record<string, string>;
  signal?: AbortSignal;
}
interface Parts extends Extras {
  params?: Record<string, string>;
  query?: Record<string, unknown>;
  body?: unknown;
}
type Arguments<N extends RouteName> =
  object extends RequestOf<N> ? [request?: RequestOf<N> & Extras] : [request: RequestOf<N> & Extras];
type ItemOf<N extends RouteName> = ResponseOf<N> extends List<infer Item> ? Item : never;

export interface StreamOptions {
  run_id?: string;
  signal?: AbortSignal;
  onConnection?: (connected: boolean) => void;
}

export interface ToolResult {
  content: { type: string; text?: string }[];
  isError?: boolean;
}
export interface ToolDescription {
  name: string;
  description?: string;
  inputSchema: Record<string, unknown>;
}

const RECONNECT_MS = 2000;

export type Client = ReturnType<typeof createClient>;

export function createClient({ url, token, fetch = globalThis.fetch }: ClientOptions) {
  async function send(route: RouteName, { params = {}, query = {}, body, headers, signal }: Parts = {}) {
    const [method, pattern = ''] = route.split(' ');
    const path = pattern.replace(/:(\w+)/g, (_, name: string) => encodeURIComponent(params[name] ?? ''));
    const given = Object.entries(query).filter(([, value]) => value !== undefined);
    const search = new URLSearchParams(given.map(([name, value]): [string, string] => [name, String(value)]));
    const bearer = typeof token === 'function' ? token() : token;
    const response = await fetch(url.replace(/\/+$/, '') + path + (given.length > 0 ? `?${search}` : ''), {
      method,
      signal,
      body: body === undefined ? undefined : JSON.stringify(body),
      headers: {
        ...(bearer && { authorization: `Bearer ${bearer}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...headers,
      },
    }).catch((error: unknown) => {
      if (signal?.aborted) throw error;
      throw new ApiError(0, {
        code: 'unreachable',
        message: `The gateway${url && ` at ${url}`} cannot be reached.`,
      });
    });
    if (response.ok) return response;
    const refusal = (await response.json().catch(() => undefined)) as Partial<ErrorBody> | undefined;
    const message = `The gateway answered ${response.status} ${response.statusText}.`;
    throw new ApiError(
      response.status,
      refusal?.error?.message ? refusal.error : { code: 'unexpected', message },
    );
  }

  async function rpc<T>(method: string, params: object, signal?: AbortSignal): Promise<T> {
    const response = await send('POST /mcp', { body: { jsonrpc: '2.0', id: 1, method, params }, signal });
    const reply = (await response.json()) as { result: T; error?: { message: string } };
    if (reply.error) throw new ApiError(400, { code: 'mcp', message: reply.error.message });
    return reply.result;
  }

  return {
    async request<N extends RouteName>(route: N, ...[request]: Arguments<N>): Promise<ResponseOf<N>> {
      const response = await send(route, request as Parts);
      const isFile = response.headers.get('content-type') === 'application/octet-stream';
      return (await (isFile ? response.blob() : response.json())) as ResponseOf<N>;
    },

    /** Every item of a list, page after page. */
    async all<N extends RouteName>(route: N, ...[request]: Arguments<N>): Promise<ItemOf<N>[]> {
      const parts = (request ?? {}) as Parts;
      const items: ItemOf<N>[] = [];
      for (let query: object = { limit: 1000, ...parts.query }; ;) {
        const page = (await (await send(route, { ...parts, query: { ...query } })).json()) as List<ItemOf<N>>;
        items.push(...page.items);
        if (page.next === null) return items;
        query = { ...query, cursor: page.next };
      }
    },

    /** Follows changes until aborted, and resumes after a lost connection. Throws if the credential is refused. */
    async *stream({ run_id, signal, onConnection }: StreamOptions = {}): AsyncGenerator<StreamEvent> {
      let headers: Record<string, string> = {};
      while (!signal?.aborted) {
        try {
          const { body } = await send('GET /api/stream', { query: { run_id }, headers, signal });
          onConnection?.(true);
          for await (const { id, data } of body ? readEvents(body) : []) {
            if (id) headers = { 'last-event-id': id };
            yield JSON.parse(data) as StreamEvent;
          }
        } catch (error) {
          if (error instanceof ApiError && [400, 401, 403, 404].includes(error.status)) throw error;
        }
        if (signal?.aborted) return;
        onConnection?.(false);
        await new Promise((resolve) => setTimeout(resolve, RECONNECT_MS));
      }
    },

    callTool: (name: string, args: Record<string, unknown> = {}, signal?: AbortSignal) =>
      rpc<ToolResult>('tools/call', { name, arguments: args }, signal),

    listTools: async () => (await rpc<{ tools: ToolDescription[] }>('tools/list', {})).tools,
  };
}
