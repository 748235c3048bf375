// The real Claude Code fixes a bug under the bugfix template. Each step goes on from the one before.
import { afterAll, beforeAll, expect, it } from 'vitest';
import { lines, makeBench } from './support/bench.ts';
import { DRIVERS } from './support/drivers.ts';
import { BUGGY } from './support/machine.ts';

let bench, machine, tools, agent, other, idle, runId;
const send = (event, data?) => agent.call(tools.workflow('transition', { event, data }));
const state = async () => (await bench.stack.api('GET', `/api/runs/${runId}`)).state;

beforeAll(async () => {
  bench = await makeBench(DRIVERS.claudeCode);
  ({ machine, tools } = bench);
}, 300_000);
afterAll(() => bench?.stop());

it('starts the workflow from the command as typed', async () => {
  agent = await bench.open('/statewright start bugfix make add() add');
  expect(agent.told).toContain('The user typed: /statewright start bugfix make add() add');
  expect(agent.told).toMatch(/"loaded":"bugfix"/);
  runId = (await bench.run()).id;
  expect(await state()).toBe('planning');
});

it('refuses an edit and a shell write in planning, and lets a search run', async () => {
  await agent.call(tools.read('calc.js'));
  expect(await agent.call(tools.edit('calc.js', 'a - b', 'a + b'))).toMatch(
    /Edit is not allowed in "planning".*Read.*READY/s,
  );
  expect(await agent.call(tools.shell('echo x > calc.js'))).toMatch(/calc\.js.*READY/s);
  expect(machine.read('calc.js')).toBe(BUGGY);
  expect(await agent.call(tools.shell('grep -rn add .'))).toContain(`calc.js:1:${BUGGY.trim()}`);
});

it('keeps the states of two sessions on one key apart', async () => {
  other = await bench.open();
  await other.call(tools.workflow('load_workflow', { name: 'bugfix' }));
  await send('READY');
  const [refused] = await Promise.all([
    other.call(tools.write('other.js', 'x\n')),
    agent.call(tools.write('one.js', 'x\n')),
  ]);
  expect(refused).toContain('not allowed in "planning"');
  expect([machine.has('other.js'), machine.has('one.js')]).toEqual([false, true]);
});

it('refuses an edit of 21 lines', async () => {
  expect(await agent.call(tools.edit('calc.js', BUGGY, lines(21)))).toMatch(/21.*20/s);
  expect(machine.read('calc.js')).toBe(BUGGY);
});

it('with the gateway killed, lets the governed session only read, and leaves a session with no run alone', async () => {
  await agent.call(tools.write('two.js', 'x\n'));
  idle = await bench.open();
  await bench.stack.kill();
  expect(await agent.call(tools.write('offline.js', 'x\n'))).toContain('statewright release');
  expect(await agent.call(tools.shell('touch offline.js'))).toContain('statewright release');
  expect(machine.has('offline.js')).toBe(false);
  expect(await agent.call(tools.read('package.json'))).toContain('node --test');
  expect(await idle.call(tools.shell('echo x > idle.txt'))).not.toMatch(/gateway/i);
  expect(machine.read('idle.txt')).toBe('x\n');
});

it('after a restart still counts the files from before, and refuses a fourth', async () => {
  await bench.stack.restart();
  await agent.call(tools.write('three.js', 'x\n'));
  expect(await agent.call(tools.write('four.js', 'x\n'))).toMatch(/3 files/);
  expect([machine.has('three.js'), machine.has('four.js')]).toEqual([true, false]);
});

it('refuses PASS before the tests have run and after they failed, whatever the data claims', async () => {
  await send('DONE');
  for (const data of [
    { test_result: 'pass' },
    { observed: { tests: 'pass' } },
    { 'observed.tests': 'pass' },
  ]) {
    await send('PASS', data);
    expect(await state()).toBe('testing');
  }
  expect(await agent.call(tools.shell('npm test'))).toContain('Exit code 1');
  expect(await send('PASS', { test_result: 'pass' })).toMatch(/fail/i);
  expect(await state()).toBe('testing');
});

it('takes the fix, and PASS once the tests really pass', async () => {
  await send('FAIL_TEST');
  await agent.call(tools.edit('calc.js', 'a - b', 'a + b'));
  expect(machine.read('calc.js')).toContain('a + b');
  await send('DONE');
  await agent.call(tools.shell('npm test'));
  await send('PASS');
  expect(await state()).toBe('completed');
  expect((await agent.finish()).status).toBe(0);
});

it('frees a session on "statewright release" while the gateway is down, and reports it later', async () => {
  await bench.stack.kill();
  expect((await machine.statewright(['release'])).stdout).toContain('bugfix › planning');
  await other.call(tools.write('released.js', 'x\n'));
  await bench.stack.restart();
  await other.call(tools.write('later.js', 'x\n'));
  expect([machine.has('released.js'), machine.has('later.js')]).toEqual([true, true]);
  const { items } = await bench.stack.api('GET', '/api/runs');
  expect(items.map(({ status }) => status).sort()).toEqual(['abandoned', 'completed']);
});
