import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ROOT } from '../support/stack.ts';
import { atLeast, atMost, ms, race } from './measure.ts';
import { COMMAND, post, warmUp, withStack } from './session.ts';

export const hook = () =>
  withStack(async ({ stack, keys, open }) => {
    const cwd = join(stack.home, 'project');
    await mkdir(join(cwd, '.git'), { recursive: true });
    const { runId } = await open(cwd);
    await warmUp(open);
    const env = {
      PATH: process.env.PATH,
      HOME: stack.home,
      STATEWRIGHT_GATEWAY_URL: stack.url,
      STATEWRIGHT_API_KEY: keys[0],
    };
    let calls = 0;
    const node =
      (...args) =>
      () => {
        const call = { tool_name: 'Bash', tool_input: { command: COMMAND }, tool_use_id: `call-${++calls}` };
        const input = JSON.stringify({
          hook_event_name: 'PreToolUse',
          session_id: 'session-0',
          cwd,
          ...call,
        });
        const { status, stdout } = spawnSync(process.execPath, args, { cwd, env, input, encoding: 'utf8' });
        assert.ok(status === 0 && !stdout.includes('deny'), stdout);
      };
    const [ours, bare, peer] = await race(100, [
      node(join(ROOT, 'dist/statewright-hook.cjs'), 'claude-code'),
      node('-e', '0'),
      node(join(ROOT, 'node_modules/cc-safety-net/dist/bin/cc-safety-net.js'), 'hook', '--claude-code'),
    ]);
    assert.equal((await stack.api('GET', `/api/runs/${runId}`)).calls, calls / 3);
    return [
      {
        what: 'The hook process: time against node -e 0',
        ours: ms(ours),
        peer: ms(bare),
        ...atMost(1.6, ours / bare),
      },
      {
        what: 'The hook process: time against cc-safety-net',
        ours: ms(ours),
        peer: ms(peer),
        ...atMost(1, ours / peer),
      },
    ];
  });

export const throughput = () =>
  withStack(async ({ stack, open }) => {
    const sessions = await Promise.all(Array.from({ length: 64 }, () => open()));
    const token = await stack.superuser();
    await post(`${stack.store.url}/api/collections`, token, {
      name: 'peer',
      fields: [{ name: 'doc', type: 'text' }],
    });
    // The gateway's batches set synchronous=FULL on PocketBase's one writing connection, so creates wait for the disk too.
    const create = () =>
      post(`${stack.store.url}/api/collections/peer/records`, token, { doc: 'x'.repeat(400) });
    const each = 10;
    const everyone = (work) => () =>
      Promise.all(
        sessions.map(async (session) => {
          for (let count = 0; count < each; count++) await work(session);
        }),
      );
    await warmUp(open);
    const [ours, peer] = await race(20, [everyone((session) => session.verdict()), everyone(create)]);
    const rate = (took) => `${Math.round((sessions.length * each * 1000) / took)}/s`;
    return [
      {
        what: 'Stored verdicts, 64 sessions: rate against creates',
        ours: rate(ours),
        peer: rate(peer),
        ...atLeast(1, peer / ours),
      },
    ];
  });

export const proxy = () =>
  withStack(async ({ stack, open }) => {
    const server = { command: process.execPath, args: [join(ROOT, 'examples/shop/server.js')] };
    await stack.api('PUT', '/api/upstreams/shop', { transport: 'stdio', ...server });
    const shop = new Client({ name: 'bench', version: '1' });
    await shop.connect(new StdioClientTransport({ ...server, stderr: 'ignore' }));
    const [agent, other] = [await open(), await open()];
    const order = { order_id: '1001' };
    const [proxied, direct, verdict] = await race(1000, [
      () => agent.callTool('shop__get_order', order),
      () => shop.callTool({ name: 'get_order', arguments: order }),
      () => other.verdict(),
    ]).finally(() => shop.close());
    const added = proxied - direct;
    return [
      {
        what: 'What the proxy adds: time against a stored verdict',
        ours: ms(added),
        peer: ms(verdict),
        ...atMost(2.5, added / verdict),
      },
    ];
  });
