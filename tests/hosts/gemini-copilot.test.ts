// What is particular to the two hosts that give a call no id and run it when a hook takes too long.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { makeBench } from './support/bench.ts';
import { DRIVERS } from './support/drivers.ts';

const WORKFLOW = {
  id: 'scoped',
  initial: 'work',
  checks: { tests: { commands: ['node slow.js'] } },
  guards: { passed: { field: 'observed.tests', op: 'eq', value: 'pass' } },
  states: {
    work: { blocked_env: ['TOKEN'], on: { PASS: { target: 'done', guard: 'passed' } } },
    done: { type: 'final' },
  },
};

describe.each([DRIVERS.gemini, DRIVERS.copilot])('$name', (driver) => {
  let bench, machine, tools, agent;
  const isGemini = driver === DRIVERS.gemini;

  beforeAll(async () => {
    bench = await makeBench(driver, { 'slow.js': 'setTimeout(() => {}, 3000);' });
    ({ machine, tools } = bench);
    await bench.stack.publish('scoped', WORKFLOW);
    const rule =
      '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "mkdir"\ndecision = "deny"\npriority = 900\n';
    if (isGemini) machine.write(join(machine.home, '.gemini/policies/own.toml'), rule);
    const args = isGemini ? [] : ['--deny-tool', 'shell(mkdir)'];
    agent = await bench.open('/statewright start scoped mend it', { args });
  }, 300_000);
  afterAll(() => bench?.stop());

  it('starts a workflow with its task by the slash command', async () => {
    expect(JSON.stringify(agent.request)).toContain("Result of the user's /statewright command");
    expect(await bench.run()).toMatchObject({ state: 'work', task: expect.stringMatching(/^mend it/) });
  });

  it("keeps the person's own rules in force behind the state's environment", async () => {
    await agent.call(tools.shell('touch made.txt'));
    await agent.call(tools.shell('mkdir forbidden'));
    expect([machine.has('made.txt'), machine.has('forbidden')]).toEqual([true, false]);
  });

  it.runIf(!isGemini)('takes a check that ended in the background as evidence', async () => {
    const [, shellId] = /shellId: (\w+)/.exec(
      await agent.call(tools.shell('node slow.js', { initial_wait: 1, mode: 'async' })),
    );
    await agent.call({ name: 'read_bash', input: { shellId, delay: 30 } });
    await agent.call(tools.workflow('transition', { event: 'PASS' }));
    expect((await bench.run()).state).toBe('done');
  });

  it('refuses a call when its hook crashes', async () => {
    writeFileSync(
      join(machine.home, '.local/state/statewright/client/statewright-hook.cjs'),
      'process.exit(1);',
    );
    await agent.call(tools.write('unjudged.js', 'x\n'));
    expect(machine.has('unjudged.js')).toBe(false);
    await agent.finish();
  });
});
