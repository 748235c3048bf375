import {
  isJSONRPCRequest,
  isLegacyRequest,
  isSpecType,
  ProtocolErrorCode,
  type CallToolResult,
} from '@modelcontextprotocol/server';
import type { IncomingHttpHeaders } from 'node:http';
import { notFound, quoteText } from '../errors.ts';
import { toHttpError } from '../http/errors.ts';
import type { Handlers } from '../http/handlers.ts';
import { isRunDriver } from '../runs/access.ts';
import type { Services } from '../services.ts';
import { identifyCaller, requireCallerRights, type McpConnection } from './caller.ts';
import { callProxiedTool, listProxiedTools } from './proxy/tools.ts';
import { jsonResult, refusalResult } from './results.ts';
import { createCurrentEndpoint, createEarlierEndpoint, type ToolProvider } from './server.ts';
import { findWorkflowTool, WORKFLOW_TOOLS } from './tools/index.ts';

const MAX_BATCH_MESSAGES = 50;
const NOT_JSON_RPC = {
  jsonrpc: '2.0',
  id: null,
  error: {
    code: ProtocolErrorCode.InvalidRequest,
    message: 'Expected a JSON-RPC 2.0 message: {"jsonrpc": "2.0", "id", "method", "params"}.',
  },
};

/**
 * The request in the SDK's form, if it is of the current revision. Bridges of 0.1.0 pass a host's `server/discover` on
 * without the headers of that revision. They must get "no such method", which makes the host fall back.
 */
async function toCurrentRequest(headers: IncomingHttpHeaders, body: unknown): Promise<Request | undefined> {
  if (headers['mcp-protocol-version'] === undefined && headers['mcp-method'] === undefined) return undefined;
  const passed = Object.entries(headers).filter(([name]) => /^(mcp-|accept$|content-type$)/.test(name));
  const request = new Request('http://gateway/mcp', {
    method: 'POST',
    headers: passed.map(([name, value]) => [name, String(value)]),
  });
  return (await isLegacyRequest(request, body)) ? undefined : request;
}

export async function createMcpHandlers(services: Services) {
  const { runs, log } = services;

  /** An upstream tool may have its own `run_id` argument. We take it out only if it names one of this key's runs. */
  async function callUpstreamTool(
    connection: McpConnection,
    name: string,
    stamp: unknown,
    args: Record<string, unknown>,
  ) {
    const { run_id, ...rest } = args;
    const named = typeof run_id === 'string' ? await runs.find(run_id) : undefined;
    const runId = named && isRunDriver(connection.key, named.record) ? named.record.id : undefined;
    const caller = identifyCaller(connection, stamp, runId);
    await requireCallerRights(services, caller);
    const result = await callProxiedTool(services, caller, name, runId ? rest : args);
    if (result) return result;
    throw notFound(`tool ${quoteText(name)}`);
  }

  async function call(
    connection: McpConnection,
    name: string,
    { _session, ...args }: Record<string, unknown>,
  ): Promise<CallToolResult> {
    const tool = findWorkflowTool(name);
    if (!tool) return callUpstreamTool(connection, name, _session, args);
    const caller = identifyCaller(
      connection,
      _session,
      (typeof args.run_id === 'string' && args.run_id) || undefined,
    );
    await requireCallerRights(services, caller);
    return jsonResult(await tool.call(services, caller, args));
  }

  const tools: ToolProvider<McpConnection> = {
    async list(connection) {
      return [...WORKFLOW_TOOLS, ...(await listProxiedTools(services, identifyCaller(connection)))];
    },
    call: (connection, name, args) =>
      call(connection, name, args).catch((error: unknown) => refusalResult(toHttpError(error, log))),
  };
  const answerCurrent = createCurrentEndpoint(tools);
  const answerEarlier = await createEarlierEndpoint(tools);

  return {
    'POST /mcp': async ({ principal: key, query, request, reply, signal }) => {
      const clientId = request.headers['x-statewright-client-id']?.toString();
      const connection = { key, clientId, listing: query.tools, signal };
      const current = await toCurrentRequest(request.headers, request.body);
      if (current) return reply.send(await answerCurrent(current, request.body, connection));
      const messages: unknown[] = [request.body].flat();
      const isValid =
        messages.length > 0 &&
        messages.length <= MAX_BATCH_MESSAGES &&
        messages.every((one) => isSpecType.JSONRPCMessage(one));
      if (!isValid) return reply.code(400).send(NOT_JSON_RPC);
      const requests = messages.filter(isJSONRPCRequest);
      if (requests.length === 0) return reply.code(202).send();
      const answers = await Promise.all(requests.map((one) => answerEarlier(one, connection)));
      return reply.send(Array.isArray(request.body) ? answers : answers[0]);
    },
  } satisfies Partial<Handlers>;
}
