// Browsers load this module on the first page, so it imports the schemas only as types.
import type { RouteRequest, RouteResponse, RouteName } from './routes/index.ts';
import type { ErrorBody, ListPage } from './schemas/common.ts';
import type { StreamEvent } from './schemas/operations.ts';
import { readEvents } from './sse.ts';

export { toReplayLog } from './log.ts';
export { pagePaths } from './pages.ts';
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

export interface ApiClientOptions {
  /** Empty in a page that the gateway serves. */
  url: string;
  token?: string | (() => string | undefined);
  fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

interface RequestOptions {
  headers?: Record<string, string>;
  signal?: AbortSignal;
}
interface RequestParts extends RequestOptions {
  params?: Record<string, string | number>;
  query?: Record<string, unknown>;
  body?: unknown;
}
type RequestArguments<N extends RouteName> =
  object extends RouteRequest<N>
    ? [request?: RouteRequest<N> & RequestOptions]
    : [request: RouteRequest<N> & RequestOptions];
type ListItem<N extends RouteName> = RouteResponse<N> extends ListPage<infer Item> ? Item : never;

export interface StreamOptions {
  run_id?: string;
  signal?: AbortSignal;
  onConnection?: (connected: boolean) => void;
}

export interface McpToolResult {
  content: { type: string; text?: string }[];
  isError?: boolean;
}
export interface McpToolDescription {
  name: string;
  description?: string;
  inputSchema: Record<string, unknown>;
}

const RECONNECT_MS = 2000;

export type ApiClient = ReturnType<typeof createClient>;

export function createClient({ url, token, fetch = globalThis.fetch }: ApiClientOptions) {
  async function send(
    route: RouteName,
    { params = {}, query = {}, body, headers, signal }: RequestParts = {},
  ) {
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
    async request<N extends RouteName>(
      route: N,
      ...[request]: RequestArguments<N>
    ): Promise<RouteResponse<N>> {
      const response = await send(route, request as RequestParts);
      const isFile = /^(application\/octet-stream|text\/plain; version)/.test(
        response.headers.get('content-type') ?? '',
      );
      return (await (isFile ? response.blob() : response.json())) as RouteResponse<N>;
    },

    /** Every item of a list, page after page. */
    async all<N extends RouteName>(route: N, ...[request]: RequestArguments<N>): Promise<ListItem<N>[]> {
      const parts = (request ?? {}) as RequestParts;
      const items: ListItem<N>[] = [];
      for (let query: object = { limit: 1000, ...parts.query }; ;) {
        const page = (await (await send(route, { ...parts, query: { ...query } })).json()) as ListPage<
          ListItem<N>
        >;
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
      rpc<McpToolResult>('tools/call', { name, arguments: args }, signal),

    listTools: async () => (await rpc<{ tools: McpToolDescription[] }>('tools/list', {})).tools,
  };
}
