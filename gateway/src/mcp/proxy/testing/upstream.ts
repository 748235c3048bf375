import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

export const tool = (name, more = {}) => ({ name, inputSchema: { type: 'object' }, ...more });

/**
 * An MCP server on loopback, written by hand so that it can misbehave. `answer` gives a call's
 * `{result}` or `{error}`, or nothing to leave it unanswered.
 */
export async function startUpstream({
  tools = [tool('echo')],
  pageSize = 100,
  sessions = false,
  answer,
} = {}) {
  const upstream = { tools, calls: [], headers: [], session: randomUUID() };
  const echo = ({ arguments: args }) => ({
    result: { content: [{ type: 'text', text: JSON.stringify(args) }] },
  });

  function reply({ method, params }, response) {
    if (method === 'initialize') {
      const serverInfo = { name: 'test', version: '1' };
      return { result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo } };
    }
    if (method === 'tools/list') {
      const end = Number(params?.cursor ?? 0) + pageSize;
      const nextCursor = end < upstream.tools.length ? String(end) : undefined;
      return { result: { tools: upstream.tools.slice(end - pageSize, end), nextCursor } };
    }
    if (method !== 'tools/call') return { result: {} };
    upstream.calls.push(params);
    return (answer ?? echo)(params, response);
  }

  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    upstream.headers.push(request.headers);
    const message = await json(request);
    if (sessions && message.method !== 'initialize' && request.headers['mcp-session-id'] !== upstream.session)
      return response.writeHead(404).end();
    if (message.id === undefined) return response.writeHead(202).end();
    const body = await reply(message, response);
    if (!body) return;
    response.writeHead(200, {
      'content-type': 'application/json',
      connection: 'close',
      ...(sessions && { 'mcp-session-id': upstream.session }),
    });
    response.end(JSON.stringify({ jsonrpc: '2.0', id: message.id, ...body }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(stop);

  return Object.assign(upstream, {
    url: `http://127.0.0.1:${port}/mcp`,
    stop,
    async start() {
      upstream.session = randomUUID();
      await once(server.listen(port, '127.0.0.1'), 'listening');
    },
  });
}
