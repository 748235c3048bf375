// The gateway and the bridge stall, die and come back at random, from before the session starts, under parallel calls.
// The test plays a host that never restarts the bridge. FAULT_SEED repeats a run's faults.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { makeMachine } from '../hosts/support/machine.ts';
import { startStack } from '../support/stack.ts';

const WORKFLOW = {
  id: 'fenced',
  initial: 'work',
  states: {
    work: { allowed_tools: ['Read', 'Write'], blocked_paths: ['vendor/**'], on: { DONE: 'done' } },
    done: { type: 'final' },
  },
};
const FAULTS = 12;

const SEED = Number(process.env.FAULT_SEED) || Date.now() % 1e6;
let state = SEED;
const random = () => (state = (state * 48271) % 2147483647) / 2147483647;

function openBridge(machine, launcher) {
  const { child } = machine.spawn(launcher, ['claude-code']);
  const waiting = new Map();
  let lastId = 0;
  createInterface({ input: child.stdout }).on('line', (line) => {
    const { id, result } = JSON.parse(line);
    waiting.get(id)(result);
  });
  return {
    /** Whether the host would go on. */
    async hook(fields) {
      const id = ++lastId;
      const params = {
        name: 'statewright_hook',
        arguments: { session_id: 'one', cwd: machine.project, ...fields },
      };
      child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params })}\n`);
      const { isError, content } = await new Promise((resolve) => waiting.set(id, resolve));
      return !isError && !content[0]?.text.includes('"deny"');
    },
    signal(name) {
      const children = execFileSync('ps', ['-o', 'pid=,comm=', '--ppid', String(child.pid)], {
        encoding: 'utf8',
      });
      const pid = /(\d+) (node|MainThread)/.exec(children)?.[1];
      if (pid) process.kill(Number(pid), name);
    },
    close: () => child.stdin.end(),
  };
}

it(`lets no change pass unjudged and loses no result (seed ${SEED})`, async () => {
  const config = { '.statewright/config.json': { default: 'fenced' } };
  const [stack, machine] = await Promise.all([startStack(), makeMachine(config)]);
  onTestFinished(() => Promise.all([stack.stop(), machine.remove()]));
  await stack.publish('fenced', WORKFLOW);
  await machine.setUp('cursor', stack.url, await stack.makeKey());
  machine.env.STATEWRIGHT_HOOK_TIMEOUT_MS = '1500';
  const bin = join(machine.home, '.local/state/statewright/client/bin');
  const bridge = openBridge(machine, join(bin, 'statewright-bridge'));
  onTestFinished(bridge.close);

  async function stall(signal) {
    signal('SIGSTOP');
    await sleep(500 + random() * 2000);
    signal('SIGCONT');
  }
  const faults = [
    () => stall((name) => process.kill(stack.pid(), name)),
    () => stack.restart(),
    () => stall(bridge.signal),
    () => bridge.signal('SIGKILL'),
  ];

  const allowed = [];
  let calls = 0;
  let isOver = false;
  async function write(folder) {
    const id = `call-${++calls}`;
    const file_path = `${folder}/${id}.txt`;
    const call = {
      tool_name: 'Write',
      tool_use_id: id,
      tool_input: JSON.stringify({ file_path, content: 'x\n' }),
    };
    if (!(await bridge.hook({ ...call, hook_event_name: 'PreToolUse' }))) return sleep(50);
    allowed.push({ id, folder });
    machine.write(file_path, 'x\n');
    await bridge.hook({ ...call, hook_event_name: 'PostToolUse', tool_response: '' });
  }
  async function work(folder) {
    while (!isOver) await write(folder);
  }

  const firstFault = faults[Math.floor(random() * 2)]();
  const input = JSON.stringify({ hook_event_name: 'SessionStart', session_id: 'one', cwd: machine.project });
  await machine.run(join(bin, 'statewright-hook'), ['claude-code'], { input });
  const working = Promise.all(['src', 'src', 'lib', 'vendor'].map(work));
  await firstFault;
  for (let count = 0; count < FAULTS; count++) {
    // Each fault strikes a session that is at work.
    await expect
      .poll(() => allowed.length, { timeout: 60_000, interval: 10 })
      .toBeGreaterThan(allowed.length);
    await sleep(random() * 500);
    await faults[count % faults.length]();
  }
  isOver = true;
  await working;
  const read = { hook_event_name: 'PreToolUse', tool_name: 'WebSearch', tool_input: '{}' };
  const runId = async () => (await stack.api('GET', '/api/runs')).items[0].id;

  async function readLog() {
    // Whatever the outbox holds goes before the next call.
    await bridge.hook({ ...read, tool_use_id: `last-${++calls}` });
    const entries = [];
    for (let cursor = '0'; cursor;) {
      const page = await stack.api('GET', `/api/runs/${await runId()}/events?limit=200&cursor=${cursor}`);
      entries.push(...page.items);
      cursor = page.next;
    }
    const idsOf = (test) => new Set(entries.filter(test).map(({ input }) => input.call));
    const judged = idsOf(({ input, outcome }) => input?.type === 'action' && outcome.verdict === 'allow');
    const done = idsOf(({ input }) => input?.type === 'result' && input.status === 'done');
    const failed = idsOf(({ input }) => input?.type === 'result' && input.status === 'failed');
    return {
      unjudged: allowed.filter(({ id }) => !judged.has(id)),
      lost: allowed.filter(({ id }) => !done.has(id)),
      leftOpen: [...judged].filter((id) => !done.has(id) && !failed.has(id)),
    };
  }
  expect(allowed.filter(({ folder }) => folder === 'vendor')).toEqual([]);
  await expect
    .poll(readLog, { timeout: 30_000, interval: 1000 })
    .toEqual({ unjudged: [], lost: [], leftOpen: [] });
  expect((await stack.api('GET', '/api/runs')).items).toHaveLength(1);
});
