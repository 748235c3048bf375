import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { lines, makeBench } from './support/bench.ts';
import { DRIVERS } from './support/drivers.ts';
import { BUGGY } from './support/machine.ts';

let bench, machine, tools;

beforeAll(async () => {
  bench = await makeBench(DRIVERS.codex, {
    'vendor/a': '',
    'green/package.json': '{ "scripts": { "test": "true" } }',
    '.statewright/config.json': { checks: { tests: ['npm test'] } },
  });
  ({ machine, tools } = bench);
}, 300_000);
afterAll(() => bench?.stop());

async function openIn(...events) {
  const agent = await bench.open();
  await agent.call(tools.workflow('load_workflow', { name: 'bugfix' }));
  for (const event of events) await agent.call(tools.workflow('transition', { event }));
  return agent;
}

let published = 0;

/** Opens Codex in a workflow of one state with these fields. */
async function openUnder(fields, ...args) {
  const name = `one-state-${++published}`;
  await bench.stack.publish(name, {
    id: name,
    initial: 'work',
    checks: { tests: { commands: ['npm test'] } },
    guards: { passed: { field: 'observed.tests', op: 'eq', value: 'pass' } },
    states: { work: { on: { DONE: 'done' }, ...fields }, done: { type: 'final' } },
  });
  return bench.open(`/statewright start ${name}`, { args });
}

it('counts a patch that is applied through the shell', async () => {
  const agent = await openIn('READY');
  const viaShell = (count) =>
    tools.shell(`apply_patch <<'EOF'\n${tools.write('patched.js', lines(count)).input}EOF`);
  expect(await agent.call(viaShell(21))).toMatch(/21.*20/s);
  expect(machine.has('patched.js')).toBe(false);
  await agent.call(viaShell(2));
  expect(machine.read('patched.js')).toBe(lines(2));
  await agent.finish();
});

it('takes no evidence from a check that passed in another folder', async () => {
  const agent = await openIn('READY', 'DONE');
  await agent.call(tools.shell('npm test', { workdir: machine.path('green') }));
  await agent.call(tools.workflow('transition', { event: 'PASS' }));
  expect((await bench.run()).state).toBe('testing');
  await agent.finish();
});

it('judges a patch and a command in the folder where they really run', async () => {
  const work = { allowed_tools: ['Write', 'Bash'], blocked_paths: ['green/**'], on: { DONE: 'done' } };
  await bench.stack.publish('fenced', {
    id: 'fenced',
    initial: 'work',
    states: { work, done: { type: 'final' } },
  });
  const agent = await bench.open();
  await agent.call(tools.workflow('load_workflow', { name: 'fenced' }));
  const patch = `apply_patch <<'EOF'\n${tools.write('in.js', 'x\n').input}EOF`;
  const workdir = machine.path('green');
  for (const call of [
    tools.shell(`cd green && ${patch}`),
    tools.shell(patch, { workdir }),
    tools.shell('touch in.js', { workdir }),
  ]) {
    expect(await agent.call(call)).toContain('green/in.js');
    expect(machine.has('green/in.js')).toBe(false);
  }
  await agent.finish();
});

it('applies a relative workdir once, and keeps the project that the session started in', async () => {
  const agent = await openUnder({ blocked_paths: ['vendor/**'] });
  expect(await agent.call(tools.shell('touch ../vendor/c', { workdir: 'green' }))).toContain('vendor/c');
  expect(await agent.call(tools.shell(`touch '${machine.path('vendor/c')}'`, { workdir: '/usr' }))).toContain(
    'vendor/c',
  );
  expect(machine.has('vendor/c')).toBe(false);
  await agent.finish();
});

it("keeps the person's own rules, and the rules on patches, in force behind the state's environment", async () => {
  machine.write(
    join(machine.home, '.codex/rules/own.rules'),
    'prefix_rule(pattern=["mkdir"], decision="forbidden")\n',
  );
  const env_overrides = { GREETING: `it's\n"$HOME"` };
  const agent = await openUnder({
    blocked_env: ['TOKEN', 'CLOUD_*'],
    env_overrides,
    blocked_paths: ['vendor/**'],
  });
  expect(await agent.call(tools.shell('mkdir forbidden'))).toMatch(/policy forbids/);
  await agent.call(tools.shell(`apply_patch <<'EOF'\n${tools.write('vendor/d', 'x\n').input}EOF`));
  await agent.call(tools.shell('touch allowed'));
  expect(['forbidden', 'vendor/d', 'allowed'].map(machine.has)).toEqual([false, false, true]);
  await agent.finish();
});

it('counts a check under --ephemeral, which has no transcript to show the exit code', async () => {
  machine.write('calc.js', BUGGY.replace('a - b', 'a + b'));
  onTestFinished(() => machine.write('calc.js', BUGGY));
  for (const command of ['npm test', 'statewright check tests']) {
    const agent = await openUnder({ on: { PASS: { target: 'done', guard: 'passed' } } }, '--ephemeral');
    const told = await agent.call(tools.shell(command));
    await agent.call(tools.workflow('transition', { event: 'PASS' }));
    expect((await bench.run()).state, told).toBe('done');
    await agent.finish();
  }
});

it('lets `statewright wait` hear the decision inside the sandbox', async () => {
  const agent = await openUnder({ on: { SHIP: { target: 'done', requires_approval: true } } });
  const [approval_id] = /(?<="approval_id":")[^"]+/.exec(
    await agent.call(tools.workflow('transition', { event: 'SHIP' })),
  );
  expect(await agent.call(tools.shell('statewright wait --timeout 1'))).toContain('exited with code 3');
  const waited = agent.call(tools.shell('statewright wait'));
  await bench.stack.api('POST', '/api/approval-callback', { approval_id, status: 'approved' });
  expect(await waited).toMatch(/exited with code 0.*"approved"/s);
  await agent.finish();
});

it('leaves a session with no run alone when it starts with the gateway down, and after a crash of the bridge', async () => {
  await bench.stack.kill();
  const agent = await bench.open();
  machine.killBridge();
  await agent.call(tools.shell('touch free'));
  await Promise.all([agent.finish(), bench.stack.restart()]);
  expect(machine.has('free')).toBe(true);
});

it('holds a model that calls its tools from a script', async () => {
  const agent = await bench.open('Fix it.', { args: ['-m', 'gpt-6.1-sol'] });
  const script = (tool, input) =>
    agent.call({ name: 'exec', input: `text(await tools.${tool}(${JSON.stringify(input)}));` });
  const workflow = (tool, input) => script(`mcp__statewright__statewright_${tool}`, input);
  const fix = tools.edit('calc.js', BUGGY, BUGGY.replace('a - b', 'a + b')).input;
  await workflow('load_workflow', { name: 'bugfix' });
  expect(await script('apply_patch', fix)).toContain('not allowed in "planning"');
  await workflow('transition', { event: 'READY' });
  await script('apply_patch', fix);
  await workflow('transition', { event: 'DONE' });
  await script('exec_command', tools.shell('npm test').input);
  await workflow('transition', { event: 'PASS' });
  expect(await bench.run()).toMatchObject({ state: 'completed', enforcement: 'hard' });
  await agent.finish();
});

it('cannot type into a running shell', async () => {
  const agent = await bench.open();
  const opened = await agent.call(tools.shell('sh', { tty: true, yield_time_ms: 500 }));
  expect(opened).toMatch(/tty/i);
  expect(opened).not.toMatch(/running with session ID/);
  await agent.finish();
});

it('says that a workflow is advisory when the hooks are not trusted; doctor says why, and setup mends it', async () => {
  const file = join(machine.home, '.codex/config.toml');
  const approved = machine
    .read(file)
    .replace('[mcp_servers.statewright]', '$&\ndefault_tools_approval_mode = "approve"');
  machine.write(file, approved.replaceAll(/trusted_hash = .*/g, ''));
  const agent = await bench.open();
  expect(await agent.call(tools.workflow('load_workflow', { name: 'bugfix' }))).toContain('advisory');
  await agent.finish();
  expect((await machine.statewright(['doctor', 'codex'])).stdout).toMatch(
    /not trusted.*\n.*statewright setup codex/,
  );
  await machine.statewright(['setup', 'codex']);
  expect((await machine.statewright(['doctor', 'codex'])).status).toBe(0);
});
