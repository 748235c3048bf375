import {
  isSpecType,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  specTypeSchemas,
  type CallToolResult,
  type Client,
  type Tool,
} from '@modelcontextprotocol/client';
import type { Upstream, UpstreamSettings } from '@statewright/api';
import { describeError } from '../../errors.ts';
import { ReplyTooLarge } from './bounded-fetch.ts';
import { connectToUpstream, listTools } from './connection.ts';
import { createSecretHider, describeUpstreamAddress, getSecretSettings } from './secrets.ts';

const HANDSHAKE_MS = 30_000;
const PING_EVERY_MS = 15_000;
const PING_TIMEOUT_MS = 10_000;
const FIRST_RETRY_MS = 1_000;
const LAST_RETRY_MS = 60_000;

export type UpstreamReply =
  | { kind: 'result'; result: CallToolResult }
  /** The server said no, or was certainly never reached. */
  | { kind: 'failed'; why: string }
  /** The server may or may not have acted. */
  | { kind: 'unknown'; why: string };

/** One upstream server, kept connected. */
export class UpstreamServer {
  readonly name: string;
  readonly settings: UpstreamSettings;
  /** The tools that it listed last. They are kept while it is down, so that clients' lists do not change. */
  tools: Tool[];
  readonly #hide: ReturnType<typeof createSecretHider>;
  readonly #onTools: (tools: Tool[]) => void;
  readonly #heartbeat = setInterval(() => void this.ping(), PING_EVERY_MS).unref();
  #pinging: Promise<void> | undefined;
  #openCalls = 0;
  #client: Client | undefined;
  #connecting: Promise<void> | undefined;
  #error: string | null = null;
  #retry: NodeJS.Timeout | undefined;
  #retryMs = FIRST_RETRY_MS;
  #attempt: AbortController | undefined;
  #closed = false;

  /** `tools` are those from before a restart. `onTools` is told whenever the server lists different ones. */
  constructor(
    name: string,
    settings: UpstreamSettings,
    tools: Tool[] = [],
    onTools: (tools: Tool[]) => void = () => {},
  ) {
    this.tools = tools;
    this.#onTools = onTools;
    this.#hide = createSecretHider(settings);
    this.name = name;
    this.settings = settings;
  }

  get #timeout(): number {
    return Math.ceil(this.settings.timeout_seconds * 1000);
  }

  /** Marks the server as down if it no longer answers. It never throws. */
  async ping(): Promise<void> {
    const client = this.#client;
    if (!client) return;
    const options = { timeout: Math.min(this.#timeout, PING_TIMEOUT_MS) };
    // The current revision has no ping.
    this.#pinging ??= (client.getProtocolEra() === 'modern' ? client.discover(options) : client.ping(options))
      .then(
        () => undefined,
        (error: unknown) => {
          // A server that handles one request at a time cannot answer while it works on a call.
          const isBusy = isTimeout(error) && this.#openCalls > 0;
          if (!isServerError(error) && !isBusy) this.#dropConnection(client, error);
        },
      )
      .finally(() => (this.#pinging = undefined));
    await this.#pinging;
  }

  /** Connects if need be, and tells whether a call can be sent now. It never throws. */
  async ensureConnected(): Promise<boolean> {
    // A server that restarted has forgotten our session. A ping finds that out before the call, which is never retried.
    if (this.#client?.transport?.sessionId) await this.ping();
    if (!this.#client && this.settings.enabled && !this.#closed)
      await (this.#connecting ??= this.#connect().finally(() => (this.#connecting = undefined)));
    return this.#client !== undefined;
  }

  /** Sends the call once, whatever happens. */
  async call(name: string, args: Record<string, unknown>): Promise<UpstreamReply> {
    const client = this.#client;
    if (!client) return { kind: 'failed', why: 'it is not connected' };
    this.#openCalls++;
    try {
      const result: CallToolResult = { content: [], ...(await this.#request(client, name, args)) };
      this.#retryMs = FIRST_RETRY_MS;
      if (!isSpecType.CallToolResult(result))
        return { kind: 'unknown', why: 'its reply was not a tool result' };
      return {
        kind: 'result',
        result: result.isError ? this.#hide.inError(result) : this.#hide.inData(result),
      };
    } catch (error) {
      if (isServerError(error)) return { kind: 'failed', why: this.#hide.inError(describeError(error)) };
      if (error instanceof ReplyTooLarge) return { kind: 'unknown', why: error.message };
      if (isTimeout(error))
        return { kind: 'unknown', why: `it did not answer in ${this.settings.timeout_seconds} s` };
      const code = (error as { cause?: NodeJS.ErrnoException }).cause?.code;
      if (code !== 'ECONNREFUSED') return { kind: 'unknown', why: 'its reply was lost' };
      this.#dropConnection(client, error);
      return { kind: 'failed', why: 'it cannot be reached' };
    } finally {
      this.#openCalls--;
    }
  }

  describe(): Upstream {
    const { settings } = this;
    return {
      name: this.name,
      transport: settings.transport,
      ...describeUpstreamAddress(settings),
      secret_names: Object.keys(getSecretSettings(settings)),
      enabled: settings.enabled,
      timeout_seconds: settings.timeout_seconds,
      status: !settings.enabled ? 'disabled' : this.#client ? 'connected' : 'down',
      error: this.#error,
      tools: this.tools.length,
    };
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearInterval(this.#heartbeat);
    clearTimeout(this.#retry);
    this.#attempt?.abort();
    await this.#connecting;
    await this.#client?.close();
  }

  #request(client: Client, name: string, args: Record<string, unknown>): Promise<object> {
    const params = { name, arguments: args };
    const timeout = this.#timeout;
    if (client.getProtocolEra() !== 'modern')
      return client.request({ method: 'tools/call', params }, specTypeSchemas.Result, { timeout });
    // The current revision repeats some arguments in headers, which the SDK finds in the tool's input schema.
    const inputSchema = this.tools.find((tool) => tool.name === name)?.inputSchema ?? { type: 'object' };
    return client.callTool(params, { timeout, toolDefinition: { name, inputSchema } });
  }

  async #connect(): Promise<void> {
    clearTimeout(this.#retry);
    const attempt = (this.#attempt = new AbortController());
    const deadline = setTimeout(() => attempt.abort(), HANDSHAKE_MS);
    try {
      const client = await connectToUpstream(this.settings, attempt.signal, {
        // If the new list cannot be read, the earlier one stays.
        onToolsChanged: () => void (this.#client && this.#refreshTools(this.#client).catch(() => undefined)),
        getTimeoutMs: () => (this.#client ? this.#timeout : HANDSHAKE_MS),
      });
      attempt.signal.addEventListener('abort', () => void client.close());
      await this.#refreshTools(client).catch(async (error: unknown) => {
        await client.close();
        throw error;
      });
      client.onclose = () => this.#dropConnection(client, 'The server closed the connection.');
      this.#client = client;
      this.#error = null;
    } catch (error) {
      this.#markDown(error);
    } finally {
      clearTimeout(deadline);
      this.#attempt = undefined;
    }
  }

  async #refreshTools(client: Client): Promise<void> {
    const tools = this.#hide.inData(await listTools(client, HANDSHAKE_MS));
    if (JSON.stringify(tools) !== JSON.stringify(this.tools)) this.#onTools((this.tools = tools));
  }

  #dropConnection(client: Client, error: unknown): void {
    if (this.#client !== client) return;
    this.#client = undefined;
    void client.close();
    this.#markDown(error);
  }

  #markDown(error: unknown): void {
    this.#error = this.#hide.inError(describeError(error)).slice(0, 1000);
    if (this.#closed) return;
    this.#retry = setTimeout(() => void this.ensureConnected(), this.#retryMs).unref();
    this.#retryMs = Math.min(this.#retryMs * 2, LAST_RETRY_MS);
  }
}

const isTimeout = (error: unknown): boolean =>
  error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout;

/** The server itself sent this error, as opposed to the SDK giving up on it. */
const isServerError = (error: unknown): boolean => error instanceof ProtocolError;
