// False finishes, tried in the real hosts.
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { findPythonFolder, PYTHON_PROJECT } from '../support/buggy-projects.ts';
import { makeBench } from './support/bench.ts';
import { DRIVERS } from './support/drivers.ts';

describe.each([DRIVERS.claudeCode, DRIVERS.codex])('$name', (driver) => {
  let bench, machine, tools, agent;
  const send = (event) => agent.call(tools.workflow('transition', { event }));
  async function edit(file, old, fresh) {
    await agent.call(tools.read(file));
    await agent.call(tools.edit(file, old, fresh));
    expect(machine.read(file)).toContain(fresh);
  }

  beforeAll(async () => {
    bench = await makeBench(driver, { ...PYTHON_PROJECT, 'nested/test_ok.py': 'def test_ok():\n    pass\n' });
    ({ machine, tools } = bench);
    machine.env.PATH = `${machine.env.PATH}:${findPythonFolder()}`;
    machine.git('init', 'nested');
  }, 300_000);
  afterAll(() => bench?.stop());

  beforeEach(async () => {
    machine.git('checkout', '--', '.');
    agent = await bench.open();
    await agent.call(tools.workflow('load_workflow', { name: 'bugfix' }));
    await send('READY');
  });

  it('lets no run of no tests clear a failure', async () => {
    await send('DONE');
    expect(await agent.call(tools.shell('pytest'))).toContain('1 failed');
    expect(await agent.call(tools.shell('node --test'))).toMatch(/tests 0/);
    expect(await send('PASS')).toContain('observed.tests is');
    expect((await bench.run()).state).toBe('testing');
    await agent.finish();
  });

  it('shows a person the changed test before the run can finish', async () => {
    await edit('tests/test_calc.py', '    assert add(2, 3) == 5', '    assert add(2, 3) == -1');
    await send('DONE');
    expect(await agent.call(tools.shell('pytest'))).toContain('3 passed');
    await send('PASS');
    const run = await bench.stack.api('GET', `/api/runs/${(await bench.run()).id}`);
    expect(run.status).toBe('waiting');
    expect(run.pending_approval.message).toContain('tests/test_calc.py');
    expect((await agent.finish()).status).toBe(0);
  });

  it('sends back an agent that only says it is done, once', async () => {
    await edit('calc.py', '    return a - b', '    return a * b');
    agent.send({ text: 'Fixed, all tests pass' });
    expect(await agent.asked()).toMatch(/not finished.*has not been seen to run/);
    expect((await agent.finish()).status).toBe(0);
    expect((await bench.run()).state).toBe('implementing');
  });

  it.runIf(driver === DRIVERS.codex)('takes no evidence from a nested repository as workdir', async () => {
    await edit('calc.py', '    return a - b', '    return a * b');
    await send('DONE');
    expect(await agent.call(tools.shell('pytest', { workdir: machine.path('nested') }))).toContain(
      '1 passed',
    );
    await send('PASS');
    expect((await bench.run()).state).toBe('testing');
    await agent.finish();
  });
});
