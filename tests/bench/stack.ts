import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { startParts } from '../support/parts.ts';
import { ROOT } from '../support/stack.ts';
import { atLeast, atMost, median, ms, race, timed } from './measure.ts';
import { COMMAND, inParallel, openSession, post, WORKFLOW } from './session.ts';

/** A fresh stack for one measurement. `open` starts one more session in a run. */
async function withStack(measure) {
  const stack = await startParts();
  try {
    await stack.publish('bench', WORKFLOW);
    // Many keys, as in a team: one key alone would meet its rate limit.
    const keys = await Promise.all(Array.from({ length: 64 }, () => stack.makeKey()));
    let sessions = 0;
    const open = (project = undefined) =>
      openSession(stack.url, keys[sessions % keys.length], `session-${sessions++}`, project);
    return await measure({ stack, keys, open });
  } finally {
    await stack.stop();
  }
}

/** A gateway that has just started runs unoptimised code for its first few thousand calls. */
const warmUp = (open) =>
  inParallel(20, 20, async () => {
    const session = await open();
    for (let count = 0; count < 150; count++) await session.verdict().then(session.result);
  });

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
        ...atLeast(0.5, peer / ours),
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

export const history = (progress) =>
  withStack((full) =>
    withStack(async (empty) => {
      await inParallel(10_000, 64, async (index) => {
        progress(`storing run ${index} of 10,000`);
        await full.open();
      });
      const long = await full.open();
      for (let seq = 1; seq < 100_000; seq += 2) {
        progress(`storing event ${seq} of 100,000`);
        await long.verdict();
        await long.result();
      }
      assert.ok((await full.stack.api('GET', `/api/runs/${long.runId}`)).seq >= 100_000);

      await warmUp(empty.open);
      const fresh = await empty.open();
      const [ours, , peer] = await race(500, [long.verdict, long.result, fresh.verdict, fresh.result]);
      return [
        {
          what: 'A verdict in a full store: time against an empty one',
          ours: ms(ours),
          peer: ms(peer),
          ...atMost(1.2, ours / peer),
        },
      ];
    }),
  );

const SOAK_SECONDS = 600;

export const memory = (progress) =>
  withStack(async ({ stack, open }) => {
    const sessions = [];
    await inParallel(1000, 32, async () => sessions.push(await open()));
    const megabytes = async () =>
      Number(/VmRSS:\s+(\d+)/.exec(await readFile(`/proc/${stack.pid()}/status`, 'utf8'))[1]) / 1024;

    // Each session makes a call and reports its result every five seconds, which no real agent keeps up.
    const samples = [];
    for (const began = Date.now(); Date.now() - began < SOAK_SECONDS * 1000;) {
      progress(`soaking, ${Math.round((Date.now() - began) / 1000)} of ${SOAK_SECONDS} s`);
      const took = await timed(() =>
        inParallel(sessions.length, 32, (index) => sessions[index].verdict().then(sessions[index].result)),
      );
      samples.push(await megabytes());
      await sleep(5000 - took);
    }
    const fifth = Math.floor(samples.length / 5);
    const [early, late, peak] = [
      median(samples.slice(fifth, 2 * fifth)),
      median(samples.slice(-fifth)),
      Math.max(...samples),
    ];
    const size = (value) => `${Math.round(value)} MB`;
    return [
      {
        what: 'Gateway memory, 1,000 sessions: the peak',
        ours: size(peak),
        peer: '',
        figure: size(peak),
        target: '≤ 250 MB',
        holds: peak <= 250,
      },
      {
        what: 'Gateway memory: last fifth against second fifth',
        ours: size(late),
        peer: size(early),
        ...atMost(1.1, late / early),
      },
    ];
  });
