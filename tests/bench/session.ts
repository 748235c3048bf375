import assert from 'node:assert/strict';
import { Agent, request } from 'node:http';
import { startSeparateProcesses } from '../support/separate-processes.ts';

const agent = new Agent({ keepAlive: true, timeout: 2000 });

/** Lighter than `fetch`, since the load shares its cores with what it measures. */
export function post(url, authorization, body) {
  return new Promise((resolve, reject) => {
    const headers = {
      authorization,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    };
    request(url, { method: 'POST', agent, headers }, (response) => {
      let text = '';
      response.setEncoding('utf8').on('data', (chunk) => (text += chunk));
      response.on('end', () =>
        response.statusCode === 200 ? resolve(JSON.parse(text)) : reject(new Error(text)),
      );
    })
      .on('error', reject)
      .end(JSON.stringify(body));
  });
}

export const WORKFLOW = {
  initial: 'work',
  states: {
    work: { allowed_tools: ['Read', 'Bash', 'mcp__shop__get_order'], on: { DONE: 'end' } },
    end: { type: 'final' },
  },
};
export const COMMAND = 'git status --short';

/** A host's session in a run of `WORKFLOW`, which must be published as "bench". */
export async function openSession(url, key, session, project = '/project') {
  const origin = { host: 'claude-code', session, project };
  const facts = { root: project, cwd: project, temp: ['/tmp'] };
  const hook = (event) => post(`${url}/api/hook`, `Bearer ${key}`, { ...origin, ...event });
  const { stamp } = await hook({ event: 'start' });
  async function callTool(name, args) {
    const params = { name, arguments: { ...args, _session: stamp } };
    const { result } = await post(`${url}/mcp`, `Bearer ${key}`, {
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params,
    });
    assert.ok(!result.isError, result.content[0].text);
    return result.content[0].text;
  }
  const { run_id } = JSON.parse(await callTool('statewright_load_workflow', { name: 'bench' }));

  let calls = 0;
  return {
    runId: run_id,
    callTool,
    async verdict() {
      const call = { tool: 'Bash', input: { command: COMMAND } };
      const reply = await hook({ event: 'call', id: `call-${++calls}`, call, facts });
      assert.ok(reply.governed && reply.verdict === 'allow', reply.reason);
    },
    result: () =>
      hook({ event: 'result', id: `call-${calls}`, status: 'done', exit_code: 0, output_bytes: 80 }),
  };
}

/** Runs `work(index)` for each index below `count`, so many at a time. */
export async function inParallel(count, width, work) {
  let next = 0;
  const worker = async () => {
    while (next < count) await work(next++);
  };
  await Promise.all(Array.from({ length: width }, worker));
}

/** A fresh stack for one measurement. `open` starts one more session in a run. */
export async function withStack(measure) {
  const stack = await startSeparateProcesses();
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
export const warmUp = (open) =>
  inParallel(20, 20, async () => {
    const session = await open();
    for (let count = 0; count < 150; count++) await session.verdict().then(session.result);
  });
