import { afterAll, beforeAll, expect, it } from 'vitest';
import { makeBench } from './support/bench.ts';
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
