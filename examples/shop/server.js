// A small shop for the returns-desk workflow. It keeps its orders in memory and prints each call on stderr.
// `node server.js` speaks MCP on stdio; `node server.js PORT [HOST]` serves it at http://127.0.0.1:PORT/mcp.
import { createServer } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, fromJsonSchema, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

const orders = new Map([
  ['1001', { item: 'Kettle', total: 49.9, label: null, refunded: 0 }],
  ['1002', { item: 'Desk lamp', total: 24, label: null, refunded: 0 }],
]);

function shop() {
  const server = new McpServer({ name: 'shop', version: '1.0.0' });

  function tool(name, description, fields, act) {
    const properties = { order_id: { type: 'string', description: 'Such as 1001' }, ...fields };
    const inputSchema = fromJsonSchema({ type: 'object', properties, required: Object.keys(properties) });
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
  tool(
    'refund',
    'Pay money back to the customer',
    { amount: { type: 'number', exclusiveMinimum: 0 } },
    (order, { amount }) => {
      if (order.refunded + amount > order.total) throw new Error('That is more than the customer paid.');
      order.refunded += amount;
    },
  );
  return server;
}

const [port, host = '127.0.0.1'] = process.argv.slice(2);
if (port === undefined) {
  serveStdio(shop);
} else {
  const listener = createServer(toNodeHandler(createMcpHandler(shop))).listen(Number(port), host, () =>
    console.error(`The shop is at http://${host}:${listener.address().port}/mcp`),
  );
}
