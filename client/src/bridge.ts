// The gateway's MCP endpoint for the stdio bridge. Hosts then hold no key, and keep their tools while the gateway is away.
// Messages pass through as they are, so the bridge serves whichever revisions the gateway does.
import { join } from 'node:path';
import type { LocalContext } from './context.ts';
import { readText, writeText } from './files.ts';
import { stateFolder } from './folders.ts';
import { GatewayError } from './http.ts';
import { errorMessage, isObject, type JsonObject } from './json.ts';

export const TOOL_PREFIX = 'statewright_';

/** A proxied tool or a handoff may take long; the host has its own limit. */
const CALL_TIMEOUT_MS = 3600_000;

/** Hosts drop a server that is slow to start, and with it the hooks that it serves. */
const START_TIMEOUT_MS = { withCopy: 2000, withoutCopy: 8000 };

const METHOD_NOT_FOUND = -32601;
const INTERNAL_ERROR = -32603;

/** A tool's name at the gateway, from its name without our prefix. Only proxied tools hold `__`. */
export const addToolPrefix = (bare: string): string => (bare.includes('__') ? bare : TOOL_PREFIX + bare);

/** Since 2026-07-28 each request names its revision. Earlier ones agree on it in `initialize`. */
const readRevision = ({ _meta }: JsonObject): unknown =>
  isObject(_meta) ? _meta['io.modelcontextprotocol/protocolVersion'] : undefined;

/** Over HTTP, a request that names its revision must repeat that, its method and its tool in headers. */
function buildHeaders(method: string, params: JsonObject): Record<string, string> {
  const revision = readRevision(params);
  if (typeof revision !== 'string') return {};
  const { name } = params;
  const encode = (text: string): string =>
    /^[!-~]+$/.test(text) ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
  return {
    'mcp-protocol-version': revision,
    'mcp-method': method,
    ...(typeof name === 'string' && { 'mcp-name': encode(name) }),
  };
}

/** A result that the bridge makes itself, in the form of the request's revision. */
export const toResultReply = (params: JsonObject, result: JsonObject): JsonObject => ({
  result: readRevision(params) ? { resultType: 'complete', ...result } : result,
});

/** The file with the gateway's last answer to a method that a host needs in order to start. */
function findCopyFile(method: string, context: LocalContext): string | undefined {
  if (method !== 'initialize' && method !== 'tools/list') return undefined;
  return join(stateFolder(context), 'mcp', `${context.transport.keyHash()}-${method.replace('/', '-')}`);
}

function answerWithoutGateway(method: string, params: JsonObject, error: unknown, copy = '{}'): JsonObject {
  const message = errorMessage(error);
  const saved = JSON.parse(copy) as JsonObject;
  switch (method) {
    case 'initialize': {
      const serverInfo = { name: 'statewright', version: '0' };
      const { protocolVersion } = params;
      return { result: { capabilities: { tools: {} }, serverInfo, ...saved, protocolVersion } };
    }
    case 'tools/list':
      return toResultReply(params, { tools: saved.tools ?? [], ttlMs: 0, cacheScope: 'private' });
    case 'tools/call':
      return toResultReply(params, { isError: true, content: [{ type: 'text', text: message }] });
    case 'ping':
      return toResultReply(params, {});
    default:
      // "No such method" is what makes a host fall back from `server/discover` to `initialize`.
      return { error: { code: method === 'server/discover' ? METHOD_NOT_FOUND : INTERNAL_ERROR, message } };
  }
}

function saveCopy(file: string, result: unknown): void {
  try {
    writeText(file, JSON.stringify(result));
  } catch {
    // The copy is only needed while the gateway is away.
  }
}

/** The gateway's reply to a request, or else the best that can be said without it. Never throws. */
export async function forwardMcpRequest(request: JsonObject, context: LocalContext): Promise<JsonObject> {
  const method = String(request.method);
  const params = isObject(request.params) ? request.params : {};
  let copy: string | undefined;
  try {
    const copyFile = findCopyFile(method, context);
    copy = copyFile && readText(copyFile);
    const startTimeout = START_TIMEOUT_MS[copyFile && !copy ? 'withoutCopy' : 'withCopy'];
    const reply = (await context.transport.request({
      method: 'POST',
      path: '/mcp',
      headers: buildHeaders(method, params),
      body: request,
      timeout: method === 'tools/call' ? CALL_TIMEOUT_MS : startTimeout,
    })) as JsonObject;
    if (copyFile && reply.result) saveCopy(copyFile, reply.result);
    return reply;
  } catch (error) {
    // The current revision sends some of its errors with an HTTP status of 400 or 404.
    if (error instanceof GatewayError && isObject(error.body) && error.body.jsonrpc) return error.body;
    return answerWithoutGateway(method, params, error, copy);
  }
}
