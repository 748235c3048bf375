// What one key's heavy requests cost another key's verdicts.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { buildLargeYaml, buildWideFork, LONG_COMMAND } from '../../gateway/src/testing/heavy.ts';
import { atMost, ms, timed } from './measure.ts';
import { inParallel, openSession, post, warmUp, withStack, WORKFLOW } from './session.ts';

const ROUNDS = 4;
const ROUND_MS = 2500;
const FACTS = { root: '/project', cwd: '/project', temp: ['/tmp'] };

/** An MCP server whose replies to calls never end. It is a process of its own, so that it does not slow the bystander's client. */
const ENDLESS_SERVER = `
  require('node:http').createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const { id, method, params } = await require('node:stream/consumers').json(request);
    if (id === undefined) return response.writeHead(202).end();
    response.writeHead(200, { 'content-type': 'application/json' });
    const result = {
      initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'x', version: '1' } },
      'tools/list': { tools: [{ name: 'get_order', inputSchema: { type: 'object' } }] },
      ping: {},
    }[method];
    if (method !== 'tools/call')
      return response.end(JSON.stringify({ jsonrpc: '2.0', id, ...(result ? { result } : { error: { code: -32601, message: 'No' } }) }));
    const timer = setInterval(() => response.write(Buffer.alloc(65536, 32)), 1);
    response.on('close', () => clearInterval(timer));
  }).listen(0, '127.0.0.1', function () { console.log(this.address().port); });`;

const percentile99 = (times) => times.toSorted((a, b) => a - b)[Math.floor(times.length * 0.99)];
const readPeakMegabytes = async (pid) =>
  Number(/VmHWM:\s+(\d+)/.exec(await readFile(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;

/** Each entry prepares a heavy request, and returns the function that makes it once. */
function listScenarios(stack, key, upstream) {
  const bearer = `Bearer ${key}`;
  const rpc = (method, params = {}) =>
    post(`${stack.url}/mcp`, bearer, { jsonrpc: '2.0', id: 1, method, params });
  let calls = 0;
  async function load(name, definition) {
    await stack.publish(name, definition);
    const hook = (event) =>
      post(`${stack.url}/api/hook`, bearer, { host: 'claude-code', session: name, ...event });
    const { stamp } = await hook({ event: 'start' });
    const { run_id } = await stack.tool(key, 'load_workflow', { name, _session: stamp });
    const call = (tool, input, id = `call-${++calls}`) =>
      hook({ event: 'call', id, call: { tool, input }, facts: FACTS });
    return { run_id, hook, call };
  }
  const withState = (state, meta = {}) => ({
    ...WORKFLOW,
    meta,
    states: { ...WORKFLOW.states, work: { ...state, on: { DONE: 'end' } } },
  });
  // Each draft differs, since an unchanged one would be neither checked nor stored again.
  const save = (name, text) => {
    const bytes = Buffer.from(text.replace('Read', 'mcp__000000'));
    return async () => {
      bytes.write(String(++calls).padStart(6, '0'), bytes.indexOf('mcp__') + 'mcp__'.length);
      const request = { method: 'PUT', headers: { authorization: bearer }, body: bytes };
      const response = await fetch(`${stack.url}/api/workflows/${name}`, request);
      await response.arrayBuffer();
      assert.equal(response.status, 200);
    };
  };

  return {
    async 'globs that backtrack'() {
      const allowed_paths = ['src/**/+(*).ts', '**/*a*a*a*a*a*a*a*a*a*a*b'];
      const { call } = await load('globs', withState({ allowed_paths }));
      const paths = ['src/use-authentication-provider-configuration.tsx', 'a'.repeat(200)];
      return async () => {
        for (const file_path of paths)
          assert.equal((await call('Write', { file_path, content: 'x' })).verdict, 'deny');
      };
    },
    'a 759 kB YAML draft': () => save('large', buildLargeYaml()),
    'a 30-branch proof': () => save('fork', JSON.stringify(buildWideFork())),
    async 'a 128 KiB command'() {
      const { call } = await load('long', withState({ allowed_commands: ['a'] }));
      return async () => {
        const { verdict, reason } = await call('Bash', { command: LONG_COMMAND });
        assert.equal(verdict, 'allow', reason);
      };
    },
    async 'a report on 5,000 calls'() {
      const { run_id, hook, call } = await load('captured', withState({}, { capture_output: true }));
      const output = 'def add(a, b): return a + b\n'.repeat(1200);
      await inParallel(5000, 4, async (index) => {
        await call('Read', { file_path: `file-${index}` }, `read-${index}`);
        await hook({ event: 'result', id: `read-${index}`, status: 'done', output });
      });
      return async () =>
        assert.equal((await stack.api('GET', `/api/runs/${run_id}/report`)).total.tool_calls, 5000);
    },
    async 'an endless upstream reply'() {
      const [port] = await once(upstream.stdout, 'data');
      const url = `http://127.0.0.1:${Number(port)}/mcp`;
      await stack.api('PUT', '/api/upstreams/shop', { transport: 'http', url, timeout_seconds: 5 });
      const session = await openSession(stack.url, key, 'proxied');
      return () => assert.rejects(session.callTool('shop__get_order', {}), /outcome unknown/);
    },
    'a hung upstream'() {
      upstream.kill('SIGSTOP');
      return async () => {
        assert.ok((await rpc('tools/list')).result.tools.some(({ name }) => name === 'shop__get_order'));
        await sleep(10);
      };
    },
  };
}

export const bystander = (progress) =>
  withStack(async ({ stack, open }) => {
    const upstream = spawn(process.execPath, ['-e', ENDLESS_SERVER]);
    await warmUp(open);
    const session = await open();
    async function timeVerdicts(times, until) {
      let isOver = false;
      const end = () => (isOver = true);
      until.then(end, end);
      while (!isOver) {
        times.push(await timed(session.verdict));
        await session.result();
      }
      await until;
    }
    async function repeat(request) {
      for (const end = Date.now() + ROUND_MS; Date.now() < end;) await request();
    }

    const rows = [];
    try {
      for (const [name, prepare] of Object.entries(listScenarios(stack, await stack.makeKey(), upstream))) {
        progress(name);
        const request = await prepare();
        const [quiet, busy] = [[], []];
        for (let round = 0; round < ROUNDS; round++) {
          await timeVerdicts(quiet, sleep(ROUND_MS));
          await timeVerdicts(busy, repeat(request));
        }
        const [ours, peer] = [percentile99(busy), percentile99(quiet)];
        rows.push({
          what: `A bystander's p99 beside ${name}`,
          ours: ms(ours),
          peer: ms(peer),
          ...atMost(3, ours / peer),
        });
      }
    } finally {
      upstream.kill('SIGKILL');
    }
    const peak = await readPeakMegabytes(stack.pid());
    return [
      ...rows,
      {
        what: "The gateway's peak memory in all of these",
        ours: `${Math.round(peak)} MB`,
        target: '< 300 MB',
        holds: peak < 300,
      },
    ];
  });
