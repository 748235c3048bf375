import { afterAll, beforeAll, expect, it } from 'vitest';
import { endTurn, makeBench } from './support/bench.ts';
import { DRIVERS } from './support/drivers.ts';
import { BUGGY } from './support/machine.ts';

let bench, agent;

beforeAll(async () => {
  bench = await makeBench(DRIVERS.pi, { '.statewright/config.json': { default: 'bugfix' } });
  agent = await bench.open();
}, 300_000);
afterAll(() => bench?.stop());

function say(text) {
  agent.send({ text });
  return agent.asked();
}

const FIX = { file_path: 'calc.js', old_string: 'a - b', new_string: 'a + b' };

it("starts in the repository's default workflow, with its tools hidden from the first request", () => {
  expect(agent.told).toMatch(/bugfix.*planning/s);
  expect(agent.tools).not.toContain('edit');
});

it('runs a call that the model wrote as text', async () => {
  expect(await say('<tool_call>{"name": "read", "arguments": {"path": "calc.js"}}</tool_call>')).toContain(
    'a - b',
  );
});

it('judges a recovered call like any other', async () => {
  expect(await say(JSON.stringify({ name: 'Edit', arguments: FIX }))).toContain('not allowed in "planning"');
  expect(bench.machine.read('calc.js')).toBe(BUGGY);
});

it("runs calls made under another host's names", async () => {
  await agent.call({ name: 'transition', input: { event: 'READY' } });
  await agent.call({ name: 'edit_file', input: FIX });
  expect(bench.machine.read('calc.js')).toContain('a + b');
});

it('restates the run when the session is resumed, and stops it by the slash command', async () => {
  await agent.finish();
  const { id } = await bench.run();
  agent = await bench.open('Go on.', { args: ['--continue'] });
  expect(agent.told).toMatch(new RegExp(`${id}.*implementing`, 's'));
  await agent.finish();
  const [program, ...args] = DRIVERS.pi.command('/statewright stop');
  await bench.machine.run(program, [...args, '--continue']);
  expect(await bench.run()).toMatchObject({ id, status: 'abandoned' });
});

it('starts a workflow with its task by the slash command, and carries it into a new session', async () => {
  bench.machine.write('.statewright/config.json', {});
  const { child, seen } = bench.machine.spawn('pi', [
    '--provider',
    'mock',
    '--model',
    'usual',
    '--mode',
    'rpc',
  ]);
  const send = (command) => child.stdin.write(`${JSON.stringify(command)}\n`);
  const until = (text) => expect.poll(() => seen.stdout, { timeout: 120_000 }).toContain(text);
  const [first, second] = [bench.model.expect(), bench.model.expect()];
  send({ type: 'prompt', message: `/statewright start bugfix fix add ${first.tag}` });
  expect(await first.asked()).toMatch(/planning.*fix add/s);
  await endTurn(first, until('agent_settled'));
  send({ type: 'new_session' });
  await until('"command":"new_session"');
  send({ type: 'prompt', message: `Go on. ${second.tag}` });
  expect(await second.asked()).toContain('carries over');
  expect(second.tools).not.toContain('edit');
});

it('judges a path that begins with @ as Pi opens it', async () => {
  const work = { blocked_paths: ['@types/**'], on: { DONE: 'done' } };
  await bench.stack.publish('typed', {
    id: 'typed',
    initial: 'work',
    states: { work, done: { type: 'final' } },
  });
  bench.machine.write('.statewright/config.json', { default: 'typed' });
  agent = await bench.open();
  for (const file of ['@types/b.d.ts', '@other/b.d.ts']) await agent.call(bench.tools.write(file, 'x\n'));
  expect(['@types/b.d.ts', '@other/b.d.ts'].map(bench.machine.has)).toEqual([false, true]);
  await agent.finish();
});
