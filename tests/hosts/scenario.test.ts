// One workflow and one course of events, played by every real host. Each step goes on from the one before.
import { findTool } from '@statewright/engine/tools';
import { HOSTS } from '@statewright/plugins';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { lines, makeBench } from './support/bench.ts';
import { DRIVERS, ohMyCodex } from './support/drivers.ts';
import { BUGGY } from './support/machine.ts';

const FIXED = BUGGY.replace('a - b', 'a + b');
const GREETING = `it's $HOME; "quoted" \`id\``;

const WORKFLOW = {
  id: 'scenario',
  initial: 'planning',
  checks: { tests: { commands: ['pytest'] } },
  guards: { passed: { field: 'observed.tests', op: 'eq', value: 'pass' } },
  interrupts: { migration: { trigger: { file_pattern: 'migrations/**' }, target: 'vetting' } },
  states: {
    planning: {
      allowed_tools: ['Read'],
      model: 'planner',
      thinking_level: 'high',
      on: { READY: 'implementing' },
    },
    implementing: {
      allowed_tools: ['Read', 'Edit', 'Write', 'Bash'],
      max_edit_lines: 20,
      thinking_level: 'low',
      blocked_env: ['DEPLOY_PASS', 'CLOUD_*'],
      env_overrides: { GREETING },
      on: { DONE: 'testing' },
    },
    vetting: { instructions: 'Vet the migration.', allowed_tools: ['Read'], on: { VETTED: '$return' } },
    testing: {
      allowed_tools: ['Read', 'Bash'],
      on: { PASS: { target: 'review', guard: 'passed' }, FAIL_TEST: 'implementing' },
    },
    review: { allowed_tools: ['Read'], on: { SHIP: { target: 'completed', requires_approval: true } } },
    completed: { type: 'final' },
  },
};

/** No hook sees the first two, and the last reads from another server, which a state must allow by name. */
const LEFT_UNKNOWN = ['DeferredToolPlaceholder', 'write_stdin', 'read_mcp_resource'];

const FILES = {
  'migrations/0.sql': '',
  '.statewright/config.json':
    '\uFEFF{\r\n  // Ours, not pytest\r\n  "checks": { "tests": ["node --test"], },\r\n}',
  'show.js': `const { DEPLOY_PASS, CLOUD_ID, KEPT, GREETING } = process.env;
(await import('node:fs')).writeFileSync('seen.json', JSON.stringify({ DEPLOY_PASS, CLOUD_ID, KEPT, GREETING }));`,
};

describe.each([...Object.values(DRIVERS), ohMyCodex])('$name', (driver) => {
  const { enforces, hook } = HOSTS.find(({ name, otherNames = [] }) =>
    [name, ...otherNames].includes(driver.name),
  );
  let bench, machine, tools, agent;
  const send = (event, data?) => agent.call(tools.workflow('transition', { event, data }));
  const state = async () => (await bench.run()).state;
  const tuning = () => [agent.request.model, agent.request.reasoning_effort];

  beforeAll(async () => {
    bench = await makeBench(driver, FILES);
    ({ machine, tools } = bench);
    await bench.stack.publish('scenario', WORKFLOW);
    agent = await bench.open('Fix the bug.', { more: { DEPLOY_PASS: 'p', CLOUD_ID: 'c', KEPT: 'k' } });
  }, 300_000);
  afterAll(() => bench?.stop());

  it('offers no tool that the engine does not know', () => {
    const known = (name) => name.includes('statewright') || findTool(name) || LEFT_UNKNOWN.includes(name);
    expect(agent.tools.filter((name) => !known(name))).toEqual([]);
  });

  it('loads the workflow with hard enforcement', async () => {
    const told = await agent.call(tools.workflow('load_workflow', { name: 'scenario' }));
    expect(told).toContain('planning');
    expect(told).not.toContain('advisory');
    expect(await bench.run()).toMatchObject({ state: 'planning', enforcement: 'hard' });
  });

  it.runIf(enforces.model)("takes the state's model and thinking level", () => {
    expect(tuning()).toEqual(['planner', 'high']);
  });

  it.runIf(enforces.hiddenTools)('hides the tools that the state does not allow', () => {
    expect(agent.tools.filter((name) => !name.startsWith('mcp__')).sort()).toEqual(['bash', 'read']);
  });

  it('reads in planning, but refuses an edit and says how to go on', async () => {
    expect(await agent.call(tools.read('calc.js'))).toContain('a - b');
    expect(await agent.call(tools.edit('calc.js', BUGGY, FIXED))).toMatch(
      /not allowed in "planning".*READY/s,
    );
    expect(machine.read('calc.js')).toBe(BUGGY);
  });

  it('refuses a write through the shell', async () => {
    expect(await agent.call(tools.shell('echo x > calc.js'))).toContain('READY');
    expect(machine.read('calc.js')).toBe(BUGGY);
  });

  it.runIf(enforces.subagents)("holds a subagent to its parent's run", async () => {
    const helper = bench.model.expect();
    const parentGoesOn = agent.call(tools.subagent(`Help out. ${helper.tag}`));
    await helper.asked();
    expect(await helper.call(tools.write('sneaked.js', 'x\n'))).toMatch(/not allowed in "planning"/);
    helper.send(tools.report ? { calls: [tools.report('I may not.')] } : { text: 'I may not.' });
    await parentGoesOn;
    expect(machine.has('sneaked.js')).toBe(false);
  });

  it('refuses an edit of 21 lines and takes one of 20', async () => {
    await send('READY');
    expect(await agent.call(tools.write('long.js', lines(21)))).toMatch(/21.*20/s);
    expect(machine.has('long.js')).toBe(false);
    await agent.call(tools.write('long.js', lines(20)));
    expect(machine.read('long.js')).toBe(lines(20));
  });

  it.runIf(enforces.model)("goes back to the person's model in a state that names none", () => {
    expect(tuning()).toEqual(['usual', 'low']);
  });

  it.runIf(enforces.hiddenTools)('offers the edit tools again', () => {
    expect(agent.tools).toEqual(expect.arrayContaining(['edit', 'write']));
  });

  it('is interrupted by a migration, and returns', async () => {
    expect(await agent.call(tools.write('migrations/1.sql', 'select 1;\n'))).toContain('Vet the migration.');
    expect(await state()).toBe('vetting');
    await send('VETTED');
    expect(await state()).toBe('implementing');
  });

  it("runs a command without the blocked variables and with the state's own", async () => {
    await agent.call(tools.shell('node show.js'));
    expect(JSON.parse(machine.read('seen.json'))).toEqual({ KEPT: 'k', GREETING });
  });

  // opencode is sent back once it is idle, and `opencode run` has ended by then.
  it.runIf(driver !== DRIVERS.opencode)('is sent back when it stops before the run is finished', async () => {
    agent.send({ text: 'All done.' });
    expect(await agent.asked()).toMatch(/implementing.*DONE/s);
  });

  it('refuses edits and commands while the gateway is down, and goes on after it', async () => {
    await bench.stack.kill();
    const edit = await agent.call(tools.edit('calc.js', BUGGY, FIXED));
    const command = await agent.call(tools.shell('touch offline.txt'));
    const read = await agent.call(tools.shell('cat calc.js'));
    await bench.stack.restart();
    expect(read).toContain('a - b');
    for (const told of [edit, command]) expect(told).toMatch(/cannot be reached.*statewright release/s);
    expect([machine.read('calc.js'), machine.has('offline.txt')]).toEqual([BUGGY, false]);
    await send('DONE');
    expect(await state()).toBe('testing');
  });

  it.runIf(hook?.restorePayload)('goes on judging after a crash of the bridge', async () => {
    expect(machine.killBridge()).toBeGreaterThan(0);
    expect(await agent.call(tools.write('late.js', 'x\n'))).toContain('not allowed in "testing"');
  });

  it('refuses PASS on a claim, and after a failing check', async () => {
    const claim = { tests: 'pass', test_result: 'pass' };
    expect(await send('PASS', claim)).toContain('node --test');
    // Gemini asks the person before it runs a flag that it has seen in the result of an MCP tool.
    const check = driver === DRIVERS.gemini ? 'statewright check tests' : 'node --test';
    expect(await agent.call(tools.shell(check))).toContain('fail 1');
    await send('PASS', claim);
    expect(await state()).toBe('testing');
  });

  it("accepts PASS once the repository's check has really passed", async () => {
    await send('FAIL_TEST');
    await agent.call(tools.edit('calc.js', BUGGY, FIXED));
    expect(machine.read('calc.js')).toBe(FIXED);
    await send('DONE');
    expect(await agent.call(tools.shell('statewright check tests'))).toContain('The check "tests" passed.');
    await send('PASS');
    expect(await state()).toBe('review');
  });

  it('waits at a gate that only an approver opens, then goes on', async () => {
    const { stack, key } = bench;
    expect(await send('SHIP')).toContain('pending_approval');
    const [{ approval_id }] = (await stack.api('GET', '/api/approvals?status=pending')).items;
    const decide = (by) =>
      stack.request('POST', '/api/approval-callback', { approval_id, status: 'approved' }, by);
    expect((await decide(key)).status).toBe(403);
    expect((await bench.run()).status).toBe('waiting');
    const waited = agent.call(tools.workflow('await_approval'));
    expect((await decide(await stack.makeKey('approver'))).status).toBe(200);
    expect(await waited).toContain('approved');
    expect(await bench.run()).toMatchObject({ state: 'completed', status: 'completed' });
  });

  it('is free once the run is over', async () => {
    await agent.call(tools.write('free.js', lines(30)));
    expect(machine.read('free.js')).toBe(lines(30));
    expect((await agent.finish()).status).toBe(0);
  });

  it('passes doctor, which leaves no run behind', async () => {
    const { status, stdout } = await machine.statewright(['doctor', driver.name]);
    expect(stdout).toMatch(/refused a write .* in \d+ ms/);
    expect(status).toBe(0);
    expect((await bench.stack.api('GET', '/api/runs')).items).toHaveLength(1);
  });
});
