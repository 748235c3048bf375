import { once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, fromJsonSchema, McpServer } from '@modelcontextprotocol/server';
import { expect, it, onTestFinished, vi } from 'vitest';
import { startUpstream, tool } from './testing/upstream.ts';
import { UpstreamServer } from './upstream.ts';

const SHOP = fileURLToPath(new URL('../../../../examples/shop/server.js', import.meta.url));

async function connected(settings) {
  const transport = settings.url ? 'http' : 'stdio';
  const server = new UpstreamServer('test', { transport, enabled: true, timeout_seconds: 30, ...settings });
  onTestFinished(() => server.close());
  await server.ensureConnected();
  return server;
}
const node = (script, env = {}) => connected({ command: process.execPath, args: ['-e', script], env });

it('reads every page of tools and leaves out a malformed one', async () => {
  const tools = [tool('c'), tool('a'), { name: 'no schema' }, tool('__proto__'), tool('b')];
  const server = await connected({ url: (await startUpstream({ tools, pageSize: 2 })).url });
  expect(server.tools.map(({ name }) => name)).toEqual(['__proto__', 'a', 'b', 'c']);
});

it('gives up on a list that never ends', async () => {
  const server = await connected({ url: (await startUpstream({ pageSize: 0 })).url });
  expect(server.describe()).toMatchObject({ status: 'down', error: expect.stringMatching(/200 pages/) });
});

it('passes a result on whole, with fields that it does not know', async () => {
  const result = {
    content: [
      { type: 'text', text: 'hello', novel: 1 },
      { type: 'image', data: 'AAAA', mimeType: 'image/png' },
    ],
    structuredContent: { total: 3 },
    isError: true,
    _meta: { trace: 'x' },
  };
  const server = await connected({ url: (await startUpstream({ answer: () => ({ result }) })).url });
  expect(await server.call('echo', {})).toEqual({ kind: 'result', result });
});

it.each([
  ['a time-out', () => undefined, /did not answer in 0.5 s/, 0.5],
  ['a dropped connection', (_, response) => void response.destroy(), /reply was lost/, 30],
  ['a reply that is no result', () => ({ result: { content: 7 } }), /not a tool result/, 30],
])('calls the outcome unknown after %s, and does not try again', async (_, answer, why, timeout_seconds) => {
  const upstream = await startUpstream({ answer });
  const server = await connected({ url: upstream.url, timeout_seconds });
  expect(await server.call('echo', {})).toEqual({ kind: 'unknown', why: expect.stringMatching(why) });
  await expect.poll(() => upstream.calls).toHaveLength(1);
});

it("passes on the server's own error without the credential that it quotes", async () => {
  const answer = () => ({ error: { code: -32000, message: 'Token s3cr3t-value has expired' } });
  const upstream = await startUpstream({ answer });
  const server = await connected({ url: upstream.url, headers: { Authorization: 'Bearer s3cr3t-value' } });
  expect(await server.call('echo', {})).toEqual({
    kind: 'failed',
    why: expect.stringContaining('Token [secret] has expired'),
  });
  expect(upstream.headers[0].authorization).toBe('Bearer s3cr3t-value');
});

it('keeps its tools while the server is down, and makes a new session when it is back', async () => {
  const upstream = await startUpstream({ sessions: true });
  const server = await connected({ url: upstream.url });
  await upstream.stop();
  expect(await server.ensureConnected()).toBe(false);
  expect(server.describe()).toMatchObject({
    status: 'down',
    tools: 1,
    error: expect.stringMatching(/REFUSED/),
  });

  await upstream.start();
  expect(await server.ensureConnected()).toBe(true);
  await upstream.stop();
  await upstream.start();
  expect(await server.ensureConnected()).toBe(true);
  expect((await server.call('echo', {})).kind).toBe('result');
  expect(upstream.calls).toHaveLength(1);
});

it('starts a stdio server again by itself after it dies', async () => {
  const crash = `process.stdin.on('data', (text) => /crash/.test(text) && process.exit(1))`;
  const server = await node(`import(${JSON.stringify(SHOP)}).then(() => ${crash})`);
  expect(await server.call('get_order', { order_id: 'crash' })).toMatchObject({ kind: 'unknown' });
  await expect.poll(() => server.describe().status, { timeout: 30_000 }).toBe('connected');
  expect((await server.call('get_order', { order_id: '1001' })).result.content[0].text).toContain('Kettle');
});

it("shows why a stdio server did not start, which never saw the gateway's variables", async () => {
  vi.stubEnv('STATEWRIGHT_ADMIN_TOKEN', 'ours');
  onTestFinished(() => void vi.unstubAllEnvs());
  const server = await node('console.error(process.env.STATEWRIGHT_ADMIN_TOKEN, process.env.MODE)', {
    MODE: 'live',
  });
  expect(server.describe().error).toContain('undefined live');
  expect((await connected({ command: 'no-such-program', args: [] })).describe().error).toContain(
    'no program "no-such-program"',
  );
});

it('serves from a server that speaks only the current revision, with the headers that its tool asks for', async () => {
  const inputSchema = fromJsonSchema({
    type: 'object',
    properties: { region: { type: 'string', 'x-mcp-header': 'Region' } },
  });
  const build = () => {
    const server = new McpServer({ name: 'current', version: '1' });
    server.registerTool('where', { inputSchema }, ({ region }) => ({
      content: [{ type: 'text', text: region }],
    }));
    return server;
  };
  const http = createServer(toNodeHandler(createMcpHandler(build, { legacy: 'reject' })));
  await once(http.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void http.close().closeAllConnections());
  const server = await connected({ url: `http://127.0.0.1:${http.address().port}/mcp` });
  expect(await server.call('where', { region: 'eu' })).toMatchObject({
    result: { content: [{ text: 'eu' }] },
  });
  await server.ping();
  expect(server.describe().status).toBe('connected');
  http.close().closeAllConnections();
  await server.ping();
  expect(server.describe().status).toBe('down');
});

it.each([true, false])(
  'hides its credential in a result with isError %s, and in its tools',
  async (isError) => {
    const quote = 'Sent: Bearer s3cr3t-value';
    const result = { content: [{ type: 'text', text: quote }], structuredContent: { quote }, isError };
    const tools = [tool('echo', { description: quote })];
    const { url } = await startUpstream({ tools, answer: () => ({ result }) });
    const server = await connected({ url, headers: { Authorization: 'Bearer s3cr3t-value' } });
    const shown = JSON.stringify([await server.call('echo', {}), server.tools]);
    expect(shown.match(/Sent: Bearer [^"]+/g)).toEqual(Array(3).fill('Sent: Bearer [secret]'));
  },
);

it('leaves an ordinary setting in a good result', async () => {
  const { url } = await startUpstream();
  const server = await connected({ url, headers: { 'X-Region': 'europe-west' } });
  expect((await server.call('echo', { at: 'europe-west' })).result.content[0].text).toContain('europe-west');
});

it.each([
  ['application/json', 65_536, 1, 30, /larger than 10 MiB/],
  ['application/json', 1, 20, 0.5, /did not answer/],
  ['text/event-stream', 65_536, 1, 2, /did not answer/],
  ['text/event-stream', 1, 20, 0.5, /did not answer/],
])(
  'hangs up on an endless reply of %s, %i bytes at a time',
  async (type, size, everyMs, timeout_seconds, why) => {
    let isClosed = false;
    function answer(_, response) {
      response.writeHead(200, { 'content-type': type }).write('data: ');
      const timer = setInterval(() => response.write('x'.repeat(size)), everyMs);
      response.on('close', () => ((isClosed = true), clearInterval(timer)));
    }
    const server = await connected({ url: (await startUpstream({ answer })).url, timeout_seconds });
    expect(await server.call('echo', {})).toEqual({ kind: 'unknown', why: expect.stringMatching(why) });
    await expect.poll(() => isClosed, { timeout: 20_000 }).toBe(true);
  },
);
