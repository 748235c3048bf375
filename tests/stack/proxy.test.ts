import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { readFile, realpath, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { startUpstream, tool } from '../../gateway/src/mcp/proxy/testing/upstream.ts';
import { decideApproval } from '../support/gate.ts';
import { ROOT, createScratchFolder, startStack } from '../support/stack.ts';

const REFUND = { order_id: '1001', amount: 1 };
const shopLog = [];
let stack, shop;

beforeAll(async () => {
  shop = spawn(process.execPath, [join(ROOT, 'examples/shop/server.js'), '0']);
  createInterface(shop.stderr).on('line', (line) => shopLog.push(line));
  stack = await startStack();
  const url = await vi.waitUntil(() => /http\S+/.exec(shopLog[0] ?? '')?.[0], { timeout: 60_000 });
  const registered = await stack.api('PUT', '/api/upstreams/shop', { transport: 'http', url });
  expect(registered).toMatchObject({ status: 'connected', tools: 3 });
});
afterAll(async () => {
  shop.kill();
  await stack.stop();
});

/** The official client, with no hook. */
async function connect({ key = '', query = '' } = {}) {
  const headers = { authorization: `Bearer ${key || (await stack.makeKey())}` };
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StreamableHTTPClientTransport(new URL(`${stack.url}/mcp${query}`), { requestInit: { headers } }),
  );
  onTestFinished(() => client.close());
  const call = async (name, args = {}) => {
    const result = await client.callTool({ name, arguments: args });
    return { ...result, isError: result.isError === true, text: result.content[0]?.text };
  };
  return {
    call,
    own: async (name, args = {}) => JSON.parse((await call(`statewright_${name}`, args)).text),
    proxied: async () =>
      (await client.listTools()).tools.map(({ name }) => name).filter((name) => name.includes('__')),
  };
}

async function register(name, settings) {
  onTestFinished(() => stack.api('DELETE', `/api/upstreams/${name}`));
  return stack.api('PUT', `/api/upstreams/${name}`, settings);
}

const allowing = (state, meta = {}) => ({
  initial: 'working',
  meta,
  states: { working: { ...state, on: { DONE: 'done' } }, done: { type: 'final' } },
});

async function agentIn(name, definition) {
  if (definition) await stack.publish(name, definition);
  const agent = await connect();
  const { run_id } = await agent.own('load_workflow', { name });
  return { ...agent, run_id };
}

async function approvedToRefund() {
  const agent = await agentIn('returns-desk');
  await agent.own('transition', { event: 'ELIGIBLE' });
  await decideApproval(stack, (await agent.own('transition', { event: 'REFUND' })).approval_id);
  return agent;
}

const refunds = () => shopLog.filter((line) => line.startsWith('refund')).length;

async function expectNoRefund(agent, why = /./) {
  const before = refunds();
  expect(await agent.call('shop__refund', REFUND)).toMatchObject({
    isError: true,
    text: expect.stringMatching(why),
  });
  // The shop logs in order, so once it has logged a later call it would have logged the refund.
  const order_id = `later-${shopLog.length}`;
  await (await agentIn('returns-desk')).call('shop__get_order', { order_id });
  await expect.poll(() => shopLog.at(-1), { timeout: 30_000 }).toContain(order_id);
  expect(refunds()).toBe(before);
}

describe('a refund', () => {
  it('never reaches the shop before approval, and does once after it', async () => {
    const agent = await connect();
    await expectNoRefund(agent, /No active workflow/);
    await agent.own('load_workflow', { name: 'returns-desk' });
    expect((await agent.call('shop__get_order', { order_id: '1001' })).text).toContain('Kettle');
    await expectNoRefund(agent, /ELIGIBLE/);
    await agent.own('transition', { event: 'ELIGIBLE' });
    expect((await agent.call('shop__create_label', { order_id: '1001' })).text).toContain('RETURN-1001');
    const { approval_id } = await agent.own('transition', { event: 'REFUND' });
    await expectNoRefund(agent, /approval/);

    await decideApproval(stack, approval_id);
    const racing = await Promise.all([1, 2, 3, 4].map(() => agent.call('shop__refund', REFUND)));
    expect(racing.filter(({ isError }) => !isError).map(({ text }) => JSON.parse(text).refunded)).toEqual([
      1,
    ]);
    await expect.poll(refunds, { timeout: 30_000 }).toBe(1);
  });

  it('is refused after an approved deactivate', async () => {
    const agent = await approvedToRefund();
    await decideApproval(stack, (await agent.own('deactivate')).approval_id);
    await expectNoRefund(agent);
  });

  it('is refused after a final state', async () => {
    const agent = await approvedToRefund();
    await agent.own('transition', { event: 'DONE' });
    await expectNoRefund(agent);
  });

  it('is refused under a workflow that the agent drafted', async () => {
    const agent = await connect();
    await agent.own('create_workflow', {
      name: 'mine',
      definition: allowing({ allowed_tools: ['mcp__shop__refund'] }),
    });
    expect((await agent.own('load_workflow', { name: 'mine' })).loaded).toBe('mine');
    await expectNoRefund(agent, /publish/);
  });

  it('is refused in a state that lists no tools, even in observe mode', async () => {
    await expectNoRefund(await agentIn('open', allowing({}, { mode: 'observe' })));
  });

  it("is refused with another key's run", async () => {
    const { run_id } = await approvedToRefund();
    const other = await connect();
    await expectNoRefund({ call: (name, args) => other.call(name, { ...args, run_id }) });
  });
});

describe('the list of tools', () => {
  const ALL = ['shop__create_label', 'shop__get_order', 'shop__refund'];

  it('is the same in every state', async () => {
    expect(await (await connect()).proxied()).toEqual(ALL);
    expect(await (await agentIn('returns-desk')).proxied()).toEqual(ALL);
  });

  it('follows the state when asked to', async () => {
    const agent = await connect({ query: '?tools=state' });
    expect(await agent.proxied()).toEqual([]);
    await agent.own('load_workflow', { name: 'returns-desk' });
    expect(await agent.proxied()).toEqual(['shop__get_order']);
    await agent.own('transition', { event: 'ELIGIBLE' });
    expect(await agent.proxied()).toEqual(['shop__create_label', 'shop__get_order']);
  });

  it("holds only what a pinned key's workflow can reach", async () => {
    await stack.publish('lookup', allowing({ allowed_tools: ['mcp__shop__get_*'] }));
    const agent = await connect({ key: await stack.makeKey('agent', { workflow: 'lookup' }) });
    expect(await agent.proxied()).toEqual(['shop__get_order']);
    expect((await agent.call('shop__get_order', { order_id: '1002' })).text).toContain('Desk lamp');
  });

  it('is shown to people under the names that workflows use', async () => {
    const { items } = await stack.api('GET', '/api/tools');
    expect(items.map(({ name }) => name)).toEqual(ALL.map((name) => `mcp__${name}`));
  });
});

it('holds a call for an approval that covers those arguments, once', async () => {
  const upstream = await startUpstream();
  await register('held', { transport: 'http', url: upstream.url });
  const agent = await agentIn(
    'held',
    allowing({ allowed_tools: ['mcp__held__*'], approve_tools: ['mcp__held__echo'] }),
  );
  const { approval_id } = JSON.parse((await agent.call('held__echo', { amount: 5 })).text);
  expect((await decideApproval(stack, approval_id)).call.input).toEqual({ amount: 5 });

  const other = JSON.parse((await agent.call('held__echo', { amount: 500 })).text);
  await decideApproval(stack, other.approval_id, 'rejected');
  expect((await agent.call('held__echo', { amount: 5 })).isError).toBe(false);
  expect((await agent.call('held__echo', { amount: 5 })).isError).toBe(true);
  expect(upstream.calls.map((call) => call.arguments)).toEqual([{ amount: 5 }]);
});

it("stores a call before it forwards it, and forwards only the tool's own arguments", async () => {
  const logged = [];
  const jobs = tool('jobs', { inputSchema: { type: 'object', properties: { run_id: { type: 'string' } } } });
  const upstream = await startUpstream({
    tools: [tool('echo'), jobs],
    async answer() {
      logged.push(
        (await stack.api('GET', `/api/runs/${agent.run_id}/events`)).items.at(-1).input.action?.tool,
      );
      return { result: { content: [] } };
    },
  });
  await register('ci', { transport: 'http', url: upstream.url });
  const agent = await agentIn('ci', allowing({ allowed_tools: ['mcp__ci__*'] }));
  await agent.call('ci__echo', { a: 1, run_id: agent.run_id });
  await agent.call('ci__jobs', { run_id: 'theirs' });
  expect(upstream.calls.map((call) => call.arguments)).toEqual([{ a: 1 }, { run_id: 'theirs' }]);
  expect(logged).toEqual(['mcp__ci__echo', 'mcp__ci__jobs']);
});

it('reports a lost reply as outcome unknown, and still counts the call', async () => {
  const upstream = await startUpstream({ answer: (_, response) => void response.destroy() });
  await register('lossy', { transport: 'http', url: upstream.url });
  const agent = await agentIn('lossy', allowing({ allowed_tools: ['mcp__lossy__echo'], max_iterations: 1 }));
  expect(await agent.call('lossy__echo')).toMatchObject({
    isError: true,
    text: expect.stringMatching(/outcome unknown/i),
  });
  expect((await agent.call('lossy__echo')).isError).toBe(true);
  expect(upstream.calls).toHaveLength(1);
});

it('serves the other servers while one is down, and that one again when it is back', async () => {
  const upstream = await startUpstream({ sessions: true });
  await register('flaky', { transport: 'http', url: upstream.url });
  const agent = await agentIn(
    'both',
    allowing({ allowed_tools: ['mcp__flaky__echo', 'mcp__shop__get_order'] }),
  );
  await upstream.stop();
  expect(await agent.call('flaky__echo')).toMatchObject({
    isError: true,
    text: expect.stringMatching(/not called/),
  });
  expect((await agent.call('shop__get_order', { order_id: '1002' })).text).toContain('Desk lamp');
  expect(await agent.proxied()).toContain('flaky__echo');
  await upstream.start();
  expect((await agent.call('flaky__echo', { a: 1 })).text).toBe('{"a":1}');
});

it('keeps a secret through a change and a restart, and never shows it', async () => {
  const upstream = await startUpstream();
  await register('private', {
    transport: 'http',
    url: upstream.url,
    headers: { 'x-key': 'hunter2-hunter2' },
  });
  await stack.api('PUT', '/api/upstreams/private', {
    transport: 'http',
    url: upstream.url,
    timeout_seconds: 5,
  });
  await stack.restart();
  upstream.headers.length = 0;
  const agent = await agentIn('private', allowing({ allowed_tools: ['mcp__private__echo'] }));
  expect((await agent.call('private__echo')).isError).toBe(false);
  expect(upstream.headers.at(-1)['x-key']).toBe('hunter2-hunter2');
  const shown = [
    await stack.api('GET', '/api/upstreams'),
    await stack.api('GET', '/api/audit'),
    stack.output(),
  ];
  expect(JSON.stringify(shown)).not.toContain('hunter2');
});

it.each(['Shop', 'statewright'])(
  'refuses the server name %s, which would be taken for another',
  async (name) => {
    const { status } = await stack.request('PUT', `/api/upstreams/${name}`, {
      transport: 'stdio',
      command: 'true',
    });
    expect(status).toBe(409);
  },
);

it('governs the real filesystem server over stdio', async () => {
  const folder = await realpath(await createScratchFolder());
  onTestFinished(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, 'in.txt'), 'héllo');
  const program = join(ROOT, 'node_modules/@modelcontextprotocol/server-filesystem/dist/index.js');
  await register('files', { transport: 'stdio', command: process.execPath, args: [program, folder] });
  const agent = await agentIn('files', {
    initial: 'reading',
    states: {
      reading: { allowed_tools: ['mcp__files__read_*'], on: { GO: 'writing' } },
      writing: { allowed_tools: ['mcp__files__write_file'], on: { DONE: 'done' } },
      done: { type: 'final' },
    },
  });
  expect(await agent.proxied()).toContain('files__read_text_file');

  const read = await agent.call('files__read_text_file', { path: join(folder, 'in.txt') });
  expect(read).toMatchObject({ text: 'héllo', structuredContent: { content: 'héllo' } });
  const write = () => agent.call('files__write_file', { path: join(folder, 'out.txt'), content: 'written' });
  expect((await write()).isError).toBe(true);
  expect(existsSync(join(folder, 'out.txt'))).toBe(false);
  await agent.own('transition', { event: 'GO' });
  await write();
  expect(await readFile(join(folder, 'out.txt'), 'utf8')).toBe('written');
});
