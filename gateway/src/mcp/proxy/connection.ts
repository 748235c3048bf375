import {
  Client,
  isSpecType,
  SdkError,
  specTypeSchemas,
  StreamableHTTPClientTransport,
  type Tool,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { UpstreamSettings } from '@statewright/api';
import { describeError, HttpError } from '../../errors.ts';
import { VERSION } from '../../version.ts';
import { createBoundedFetch } from './bounded-fetch.ts';

const MAX_TOOLS = 2000;
const MAX_PAGES = 200;
const PROBE_MS = 5000;
const KEPT_STDERR = 500;

function describeConnectError(error: unknown): string {
  // A failure of the first request comes wrapped in an error of the SDK's.
  if (error instanceof SdkError && error.cause) return describeConnectError(error.cause);
  const { code, path } = error as NodeJS.ErrnoException;
  return code === 'ENOENT'
    ? `There is no program "${path}" where the gateway runs. Give only the program here, and its arguments apart.`
    : describeError(error);
}

export async function connectToUpstream(
  settings: UpstreamSettings,
  signal: AbortSignal,
  { onToolsChanged, getTimeoutMs }: { onToolsChanged: () => void; getTimeoutMs: () => number },
): Promise<Client> {
  const client = new Client(
    { name: 'statewright', version: VERSION },
    {
      // Some programs of earlier revisions never answer the probe for the current one.
      versionNegotiation: {
        mode: 'auto',
        probe: settings.transport === 'http' ? {} : { timeoutMs: PROBE_MS },
      },
      listChanged: { tools: { autoRefresh: false, debounceMs: 0, onChanged: onToolsChanged } },
    },
  );
  let stderr = '';
  let transport: StreamableHTTPClientTransport | StdioClientTransport;
  if (settings.transport === 'http') {
    transport = new StreamableHTTPClientTransport(new URL(settings.url), {
      requestInit: { headers: settings.headers },
      fetch: createBoundedFetch(getTimeoutMs),
    });
  } else {
    // The SDK adds only PATH, HOME and the like, so the server sees none of the gateway's secrets.
    const { command, args, env } = settings;
    transport = new StdioClientTransport({ command, args, env, stderr: 'pipe' });
    transport.stderr?.on('data', (text) => (stderr = (stderr + text).slice(-KEPT_STDERR)));
  }

  // Closing also ends a handshake that is stuck in a notification, which has no time-out of its own.
  // While it probes for the revision, the client does not hold the transport yet.
  const abandon = () => void Promise.allSettled([client.close(), transport.close()]);
  signal.addEventListener('abort', abandon);
  try {
    await client.connect(transport, { signal });
    return client;
  } catch (cause) {
    await client.close();
    const why = signal.aborted ? 'It did not answer in time.' : describeConnectError(cause);
    throw new HttpError(502, 'upstream_down', `${why}\n${stderr}`.trim());
  } finally {
    signal.removeEventListener('abort', abandon);
  }
}

/** Every page of a server's tools. A malformed one is left out, since a client would refuse the whole list for it. */
export async function listTools(client: Client, timeout: number): Promise<Tool[]> {
  if (!client.getServerCapabilities()?.tools) return [];
  const tools = new Map<string, Tool>();
  let cursor: unknown;
  for (let pages = 0; pages < MAX_PAGES && tools.size <= MAX_TOOLS; pages++) {
    const params = typeof cursor === 'string' ? { cursor } : {};
    const page = await client.request({ method: 'tools/list', params }, specTypeSchemas.Result, { timeout });
    for (const listed of Array.isArray(page.tools) ? page.tools : [])
      if (isSpecType.Tool(listed)) tools.set(listed.name, listed);
    cursor = page.nextCursor;
    if (!cursor) return [...tools.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
  }
  throw new Error(`Its list of tools is longer than ${MAX_TOOLS} tools or ${MAX_PAGES} pages.`);
}
