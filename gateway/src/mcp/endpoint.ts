import {
  ErrorCode,
  isJSONRPCRequest,
  JSONRPCMessageSchema,
  type CallToolResult,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js';
import { notFound, quoted } from '../errors.ts';
import { problemOf } from '../http/errors.ts';
import type { Handlers } from '../http/handlers.ts';
import { drives } from '../runs/access.ts';
import type { Services } from '../services.ts';
import { callerOf, requireRights, type Caller, type Connection } from './caller.ts';
import { jsonResult, refusalResult } from './results.ts';
import { createMcpServer } from './server.ts';
import { findWorkflowTool, WORKFLOW_TOOLS } from './tools/index.ts';

/** Adds tools to the endpoint. A Problem that `call` throws becomes a refusal. */
export interface ToolSource {
  list(caller: Caller): Promise<Tool[]>;
  /** `args` are without the stamp. Returns undefined when the tool is not one of this source's. */
  call(caller: Caller, name: string, args: Record<string, unknown>): Promise<CallToolResult | undefined>;
}

const MOST_MESSAGES = 50;
const NOT_JSON_RPC = {
  jsonrpc: '2.0',
  id: null,
  error: {
    code: ErrorCode.InvalidRequest,
    message: 'Expected a JSON-RPC 2.0 message: {"jsonrpc": "2.0", "id", "method", "params"}.',
  },
};

export async function mcpHandlers(services: Services) {
  const { runs, toolSources, log } = services;

  /** Another server's tool may have a `run_id` of its own, so it is ours only if it names one of the key's runs. */
  async function callSource(
    connection: Connection,
    name: string,
    stamp: unknown,
    args: Record<string, unknown>,
  ) {
    const { run_id, ...rest } = args;
    const named = typeof run_id === 'string' ? await runs.find(run_id) : undefined;
    const runId = named && drives(connection.key, named.record) ? named.record.id : undefined;
    const caller = callerOf(connection, stamp, runId);
    await requireRights(services, caller);
    for (const source of toolSources) {
      const result = await source.call(caller, name, runId ? rest : args);
      if (result) return result;
    }
    throw notFound(`tool ${quoted(name)}`);
  }

  async function call(
    connection: Connection,
    name: string,
    { _session, ...args }: Record<string, unknown>,
  ): Promise<CallToolResult> {
    const tool = findWorkflowTool(name);
    if (!tool) return callSource(connection, name, _session, args);
    const caller = callerOf(
      connection,
      _session,
      (typeof args.run_id === 'string' && args.run_id) || undefined,
    );
    await requireRights(services, caller);
    return jsonResult(await tool.call(services, caller, args));
  }

  const answer = await createMcpServer<Connection>({
    async list(connection) {
      const added = await Promise.all(toolSources.map((source) => source.list(callerOf(connection))));
      return [...WORKFLOW_TOOLS, ...added.flat()];
    },
    call: (connection, name, args) =>
      call(connection, name, args).catch((error: unknown) => refusalResult(problemOf(error, log))),
  });

  return {
    'POST /mcp': async ({ principal: key, query, request, reply, signal }) => {
      const messages: unknown[] = [request.body].flat();
      const isValid =
        messages.length > 0 &&
        messages.length <= MOST_MESSAGES &&
        messages.every((one) => JSONRPCMessageSchema.safeParse(one).success);
      if (!isValid) return reply.code(400).send(NOT_JSON_RPC);
      const requests = messages.filter(isJSONRPCRequest);
      if (requests.length === 0) return reply.code(202).send();
      const clientId = request.headers['x-statewright-client-id']?.toString();
      const answers = await Promise.all(
        requests.map((one) => answer(one, { key, clientId, listing: query.tools, signal })),
      );
      return reply.send(Array.isArray(request.body) ? answers : answers[0]);
    },
  } satisfies Partial<Handlers>;
}
