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
import { connectToUpstream, listTools, getSecretSettings } from './connection.ts';

const HANDSHAKE_MS = 30_000;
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
  tools: Tool[] = [];
  #client: Client | undefined;
  #connecting: Promise<void> | undefined;
  #error: string | null = null;
  #retry: NodeJS.Timeout | undefined;
  #retryMs = FIRST_RETRY_MS;
  #attempt: AbortController | undefined;
  #closed = false;

  constructor(name: string, settings: UpstreamSettings) {
    this.name = name;
    this.settings = settings;
  }

  get #timeout(): number {
    return Math.ceil(this.settings.timeout_seconds * 1000);
  }

  /** Connects if need be, and tells whether a call can be sent now. It never throws. */
  async ensureConnected(): Promise<boolean> {
    const client = this.#client;
    // A server that restarted has forgotten our session. A ping finds that out before the call, which is never retried.
    if (client?.transport?.sessionId) {
      await client.ping({ timeout: Math.min(this.#timeout, HANDSHAKE_MS) }).catch((error: unknown) => {
        if (!isServerError(error)) this.#dropConnection(client, error);
      });
    }
    if (!this.#client && this.settings.enabled && !this.#closed)
      await (this.#connecting ??= this.#connect().finally(() => (this.#connecting = undefined)));
    return this.#client !== undefined;
  }

  /** Sends the call once, whatever happens. */
  async call(name: string, args: Record<string, unknown>): Promise<UpstreamReply> {
    const client = this.#client;
    if (!client) return { kind: 'failed', why: 'it is not connected' };
    try {
      const result = { content: [], ...(await this.#request(client, name, args)) };
      this.#retryMs = FIRST_RETRY_MS;
      if (!isSpecType.CallToolResult(result))
        return { kind: 'unknown', why: 'its reply was not a tool result' };
      return { kind: 'result', result };
    } catch (error) {
      if (isServerError(error)) return { kind: 'failed', why: this.#withoutSecrets(describeError(error)) };
      if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout)
        return { kind: 'unknown', why: `it did not answer in ${this.settings.timeout_seconds} s` };
      const code = (error as { cause?: NodeJS.ErrnoException }).cause?.code;
      if (code !== 'ECONNREFUSED') return { kind: 'unknown', why: 'its reply was lost' };
      this.#dropConnection(client, error);
      return { kind: 'failed', why: 'it cannot be reached' };
    }
  }

  describe(): Upstream {
    const { settings } = this;
    return {
      name: this.name,
      transport: settings.transport,
      ...(settings.transport === 'http'
        ? { url: settings.url }
        : { command: settings.command, args: settings.args }),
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

  /** If that fails, the earlier list stays. */
  async #refreshTools(): Promise<void> {
    if (this.#client) this.tools = await listTools(this.#client, HANDSHAKE_MS).catch(() => this.tools);
  }

  async #connect(): Promise<void> {
    clearTimeout(this.#retry);
    const attempt = (this.#attempt = new AbortController());
    const deadline = setTimeout(() => attempt.abort(), HANDSHAKE_MS);
    try {
      const client = await connectToUpstream(this.settings, attempt.signal, () => void this.#refreshTools());
      attempt.signal.addEventListener('abort', () => void client.close());
      this.tools = await listTools(client, HANDSHAKE_MS).catch(async (error: unknown) => {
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

  #dropConnection(client: Client, error: unknown): void {
    if (this.#client !== client) return;
    this.#client = undefined;
    void client.close();
    this.#markDown(error);
  }

  #markDown(error: unknown): void {
    this.#error = this.#withoutSecrets(describeError(error)).slice(0, 1000);
    if (this.#closed) return;
    this.#retry = setTimeout(() => void this.ensureConnected(), this.#retryMs).unref();
    this.#retryMs = Math.min(this.#retryMs * 2, LAST_RETRY_MS);
  }

  /** A server may quote the credential that it refuses. Short values are settings, not secrets. */
  #withoutSecrets(text: string): string {
    return Object.values(getSecretSettings(this.settings))
      .flatMap((value) => value.split(/\s+/))
      .filter((word) => word.length >= 8)
      .reduce((rest, secret) => rest.replaceAll(secret, '[secret]'), text);
  }
}

/** The server itself sent this error, as opposed to the SDK giving up on it. */
const isServerError = (error: unknown): boolean => error instanceof ProtocolError;
