import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  CallToolRequestSchema,
  ListToolsRequestSchema,
  type CallToolResult,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type RequestId,
  type Tool,
} from '@modelcontextprotocol/sdk/types.js';
import { VERSION } from '../version.ts';

const INSTRUCTIONS =
  'Statewright holds you to a workflow: each state allows certain tools. A refusal says what is allowed and how to go on. ' +
  'Move with statewright_transition, and never work around a rule.';

interface ToolProvider<Context> {
  list(context: Context): Promise<Tool[]>;
  call(context: Context, name: string, args: Record<string, unknown>): Promise<CallToolResult>;
}

/**
 * One SDK server answers every client, since building one takes milliseconds. Each request gets an id of its own
 * on the way in, by which its context is found and its answer returned.
 */
export async function createMcpServer<Context>(tools: ToolProvider<Context>) {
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

  const server = new Server(
    { name: 'statewright', version: VERSION },
    { capabilities: { tools: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler(ListToolsRequestSchema, async (_request, { requestId }) => ({
    tools: await tools.list(getContext(requestId)),
  }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }, { requestId }) =>
    tools.call(getContext(requestId), params.name, params.arguments ?? {}),
  );
  await server.connect(transport);

  return (request: JSONRPCRequest, context: Context): Promise<JSONRPCMessage> =>
    new Promise((resolve) => {
      const id = ++lastId;
      open.set(id, { context, answer: (message) => resolve({ ...message, id: request.id }) });
      transport.onmessage?.({ ...request, id });
    });
}
