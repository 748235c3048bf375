// A small shop for the returns-desk workflow. It keeps its orders in memory and prints each call on stderr.
// `node server.js` speaks MCP on stdio; `node server.js PORT [HOST]` serves it at http://127.0.0.1:PORT/mcp.
import { createServer } from 'node:http';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { z } from 'zod';

const orders = new Map([
  ['1001', { item: 'Kettle', total: 49.9, label: null, refunded: 0 }],
  ['1002', { item: 'Desk lamp', total: 24, label: null, refunded: 0 }],
]);

function shop() {
  const server = new McpServer({ name: 'shop', version: '1.0.0' });

  function tool(name, description, fields, act) {
    const inputSchema = { order_id: z.string().describe('Such as 1001'), ...fields };
    server.registerTool(name, { description, inputSchema }, (input) => {
      console.error(name, JSON.stringify(input));
      const order = orders.get(input.order_id);
      if (!order) throw new Error(`There is no order ${input.order_id}.`);
      act?.(order, input);
      return { content: [{ type: 'text', text: JSON.stringify({ order_id: input.order_id, ...order }) }] };
    });
  }

  tool('get_order', 'Read an order');
  tool('create_label', 'Make a return shipping label', {}, (order, { order_id }) => {
    order.label = `RETURN-${order_id}`;
  });
  tool('refund', 'Pay money back to the customer', { amount: z.number().positive() }, (order, { amount }) => {
    if (order.refunded + amount > order.total) throw new Error('That is more than the customer paid.');
    order.refunded += amount;
  });
  return server;
}

const [port, host = '127.0.0.1'] = process.argv.slice(2);
if (port === undefined) {
  await shop().connect(new StdioServerTransport());
} else {
  const listener = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const transport = new StreamableHTTPServerTransport({ enableJsonResponse: true });
    response.on('close', () => transport.close());
    await shop().connect(transport);
    await transport.handleRequest(request, response);
  }).listen(Number(port), host, () =>
    console.error(`The shop is at http://${host}:${listener.address().port}/mcp`),
  );
}
