// The gateway's MCP endpoint on stdio. Hosts then hold no key, and keep their tools while the gateway is away.
import { join } from 'node:path';
import type { LocalContext } from './context.ts';
import { readText, writeText } from './files.ts';
import { stateFolder } from './folders.ts';
import { gatewayTimeoutMs } from './gateway.ts';
import { shortHash } from './hash.ts';
import { isObject, errorMessage, type JsonObject } from './json.ts';

export const TOOL_PREFIX = 'statewright_';

/** A proxied tool or a handoff may take long; the host has its own limit. */
const CALL_TIMEOUT_MS = 3600_000;

/** A tool's name at the gateway, from its name without our prefix. Only proxied tools hold `__`. */
export const addToolPrefix = (bare: string): string => (bare.includes('__') ? bare : TOOL_PREFIX + bare);

async function forwardToGateway(message: JsonObject, context: LocalContext): Promise<JsonObject> {
  const { transport } = context;
  const kept = message.method === 'initialize' || message.method === 'tools/list';
  const copy = join(
    stateFolder(context),
    'mcp',
    shortHash(`${transport.keyHash()} ${String(message.method)}`),
  );
  const timeout = message.method === 'tools/call' ? CALL_TIMEOUT_MS : gatewayTimeoutMs(context);
  let reply: JsonObject;
  try {
    reply = (await transport.request({
      method: 'POST',
      path: '/mcp',
      body: message,
      timeout,
    })) as JsonObject;
  } catch (error) {
    const earlier = kept ? readText(copy) : undefined;
    if (earlier === undefined) throw error;
    return { result: JSON.parse(earlier) };
  }
  try {
    if (kept && reply.result) writeText(copy, JSON.stringify(reply.result));
  } catch {
    // The copy is only a convenience.
  }
  return reply;
}

function describeFailure(method: unknown, error: unknown): JsonObject {
  const message = errorMessage(error);
  if (method === 'ping') return { result: {} };
  if (method === 'tools/call')
    return { result: { isError: true, content: [{ type: 'text', text: message }] } };
  // "No such method" is what makes a host fall back from `server/discover`.
  return { error: { code: method === 'server/discover' ? -32601 : -32603, message } };
}

/** The reply to one line from the host, if it needs one. `bare` is for hosts that add our prefix themselves. */
export async function answerMcpMessage(
  line: string,
  bare: boolean,
  context: LocalContext,
): Promise<JsonObject | undefined> {
  let message: unknown;
  try {
    message = JSON.parse(line);
  } catch {
    return { jsonrpc: '2.0', id: null, error: { code: -32700, message: 'Not JSON.' } };
  }
  // The gateway keeps no MCP session, so a notification has nothing to act on.
  if (!isObject(message) || message.id === undefined) return undefined;
  const { id, method, params } = message;
  if (bare && method === 'tools/call' && isObject(params)) params.name = addToolPrefix(String(params.name));
  const reply = await forwardToGateway(message, context).catch((error: unknown) =>
    describeFailure(method, error),
  );
  if (bare && isObject(reply.result) && Array.isArray(reply.result.tools)) {
    for (const tool of reply.result.tools as { name: string }[]) {
      if (!tool.name.includes('__')) tool.name = tool.name.slice(TOOL_PREFIX.length);
    }
  }
  return { ...reply, jsonrpc: '2.0', id };
}
