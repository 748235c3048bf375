import {
  createMcpHandler,
  Server,
  type CallToolResult,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type RequestId,
  type Tool,
  type Transport,
} from '@modelcontextprotocol/server';
import { VERSION } from '../version.ts';

const INSTRUCTIONS =
  'Statewright holds you to a workflow: each state allows certain tools. A refusal says what is allowed and how to go on. ' +
  'Move with statewright_transition, and never work around a rule.';

export interface ToolProvider<Context> {
  list(context: Context): Promise<Tool[]>;
  call(context: Context, name: string, args: Record<string, unknown>): Promise<CallToolResult>;
}

function buildServer<Context>(tools: ToolProvider<Context>, getContext: (id: RequestId) => Context): Server {
  const server = new Server(
    { name: 'statewright', version: VERSION },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler('tools/list', async (_request, { mcpReq }) => ({
    tools: await tools.list(getContext(mcpReq.id)),
  }));
  server.setRequestHandler('tools/call', ({ params }, { mcpReq }) =>
    tools.call(getContext(mcpReq.id), params.name, params.arguments ?? {}),
  );
  return server;
}

/** Serves the revision 2026-07-28, in which each request stands alone. The SDK checks its headers against its body. */
export function createCurrentEndpoint<Context>(tools: ToolProvider<Context>) {
  const handler = createMcpHandler(
    ({ authInfo }) => buildServer(tools, () => authInfo?.extra?.context as Context),
    { legacy: 'reject' },
  );
  return (request: Request, parsedBody: unknown, context: Context): Promise<Response> =>
    handler.fetch(request, {
      parsedBody,
      authInfo: { token: '', clientId: '', scopes: [], extra: { context } },
    });
}

/**
 * Serves earlier revisions, and a bare `tools/call` with no handshake, in plain JSON. One SDK server answers every
 * client. Each request gets an id of its own on the way in, by which its context is found and its answer returned.
 */
export async function createEarlierEndpoint<Context>(tools: ToolProvider<Context>) {
  const open = new Map<RequestId, { context: Context; answer: (message: JSONRPCMessage) => void }>();
  let lastId = 0;

  const transport: Transport = {
    start: async () => {},
    close: async () => {},
    async send(message) {
      if ('method' in message || message.id === undefined) return;
      open.get(message.id)?.answer(message);
      open.delete(message.id);
    },
  };

  function getContext(id: RequestId): Context {
    const request = open.get(id);
    if (!request) throw new Error('The request was answered already.');
    return request.context;
  }

  await buildServer(tools, getContext).connect(transport);

  return (request: JSONRPCRequest, context: Context): Promise<JSONRPCMessage> =>
    new Promise((resolve) => {
      const id = ++lastId;
      open.set(id, { context, answer: (message) => resolve({ ...message, id: request.id }) });
      transport.onmessage?.({ ...request, id });
    });
}
