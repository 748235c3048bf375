import { findFreePort } from '@statewright/pocketbase';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { makeBench } from './support/bench.ts';
import { DRIVERS } from './support/drivers.ts';

let bench, tools, agent;

beforeAll(async () => {
  bench = await makeBench(DRIVERS.opencode);
  ({ tools } = bench);
}, 300_000);
afterAll(() => bench?.stop());

it('starts a workflow by the slash command', async () => {
  agent = await bench.open('start bugfix', { args: ['--command', 'statewright'] });
  expect(agent.told).toContain('"loaded":"bugfix"');
  expect((await bench.run()).state).toBe('planning');
});

it('gives a failed edit its place back among the files of the state', async () => {
  await agent.call(tools.workflow('transition', { event: 'READY' }));
  expect(await agent.call(tools.edit('calc.js', 'no such text', 'x'))).toMatch(/not find/i);
  for (const file of ['a.js', 'b.js', 'c.js']) await agent.call(tools.write(file, 'x\n'));
  expect(bench.machine.has('c.js')).toBe(true);
  await agent.finish();
});

it('sends an idle agent back to an unfinished run', async () => {
  const port = await findFreePort();
  const { seen } = bench.machine.spawn('opencode', ['serve', '--port', String(port)]);
  await expect.poll(() => seen.stdout, { timeout: 120_000 }).toContain('listening');
  agent = await bench.open('Fix it.', { args: ['--attach', `http://127.0.0.1:${port}`] });
  // The command ends when the session is idle, but the server goes on.
  agent.abort = () => {};
  await agent.call(tools.workflow('load_workflow', { name: 'bugfix' }));
  await agent.call(tools.workflow('transition', { event: 'READY' }));
  await agent.call(tools.write('d.js', 'x\n'));
  agent.send({ text: 'All done.' });
  expect(await agent.asked()).toMatch(/implementing.*DONE/s);
});
