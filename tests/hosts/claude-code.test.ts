import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, it, onTestFinished } from 'vitest';
import { ROOT } from '../support/stack.ts';
import { endTurn, makeBench } from './support/bench.ts';
import { CODEX_SANDBOX, DRIVERS } from './support/drivers.ts';

let bench, machine, tools;
const REFUSED = 'not allowed in "planning"';

beforeAll(async () => {
  bench = await makeBench(DRIVERS.claudeCode, {
    '.claude/skills/deploy/SKILL.md': '---\ndescription: Deploys\n---\nThe steps of a deployment.',
    '.claude/skills/note/SKILL.md':
      '---\ndescription: Notes\nallowed-tools: Bash(touch:*)\n---\nNow: !`touch noted`',
  });
  ({ machine, tools } = bench);
}, 300_000);
afterEach(() => machine.git('clean', '-fd'));
afterAll(() => bench?.stop());

/** One Claude Code process that takes prompt after prompt, as at a terminal. */
function openTerminal(...args) {
  const [program, , , ...flags] = DRIVERS.claudeCode.command('');
  const streams = ['-p', '--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'];
  const { child, seen, ended } = machine.spawn(program, [...streams, ...args, ...flags]);
  const turns = () => seen.stdout.split('"type":"result"').length;
  const type = (content) =>
    child.stdin.write(`${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`);
  async function untilIdle(act) {
    const before = turns();
    act();
    await expect.poll(turns, { timeout: 120_000 }).toBeGreaterThan(before);
  }
  return {
    output: () => seen.stdout,
    session: () => [...seen.stdout.matchAll(/"session_id":"([^"]+)"/g)].at(-1)[1],
    /** A command that needs no scripted answer. */
    enter: (text) => untilIdle(() => type(text)),
    async ask(text) {
      const agent = bench.model.expect();
      type(`${text} ${agent.tag}`);
      await agent.asked();
      return Object.assign(agent, {
        finish: () =>
          endTurn(
            agent,
            untilIdle(() => {}),
          ),
      });
    },
    close: () => (child.stdin.end(), ended),
  };
}

async function expectGoverned(terminal) {
  const agent = await terminal.ask('Go on.');
  expect(JSON.stringify(agent.request.messages)).toMatch(/planning.*READY/);
  expect(await agent.call(tools.write('x.js', 'x\n'))).toContain(REFUSED);
  await agent.finish();
  // A later request to compact the conversation needs no script.
  bench.model.forget(agent);
}

it('is a plugin that Claude Code accepts', async () => {
  const marketplace = join(machine.home, '.local/state/statewright/claude-code');
  for (const folder of [marketplace, join(marketplace, 'plugin')]) {
    const { status, stdout } = await machine.run('claude', ['plugin', 'validate', folder]);
    expect([status, stdout]).toEqual([0, expect.stringMatching(/Validation passed\n/)]);
  }
});

it('lists, starts, shows and stops by the slash command', async () => {
  const terminal = openTerminal();
  const result = async (words) => {
    const agent = await terminal.ask(`/statewright ${words}`);
    await agent.finish();
    return /Result of the user's \/statewright command: (.*)/.exec(agent.told)[1];
  };
  expect(await result('list')).toContain('bugfix');
  expect(await result('start nonesuch')).toMatch(/^Refused.*nonesuch/);
  expect(await result('start bugfix')).toContain('planning');
  expect(await result('status')).toContain('"current_state":"planning"');
  expect(await result('stop')).toContain('"deactivated":true');
  expect((await bench.run()).status).toBe('abandoned');
  await terminal.close();
});

it('keeps and restates the run after /clear, /compact, a resume and a fork', async () => {
  const terminal = openTerminal();
  await terminal.enter('/statewright start bugfix');
  const { id } = await bench.run();
  for (const command of ['/clear', '/compact']) {
    await terminal.enter(command);
    await expectGoverned(terminal);
  }
  await terminal.close();
  for (const flags of [[], ['--fork-session']]) {
    const resumed = openTerminal('--resume', terminal.session(), ...flags);
    await expectGoverned(resumed);
    await resumed.close();
  }
  expect(await bench.run()).toMatchObject({ id, status: 'active' });
});

it('shows the run in the status line', async () => {
  const terminal = openTerminal();
  await terminal.enter('/statewright start bugfix');
  const { statusLine } = JSON.parse(machine.read(join(machine.home, '.claude/settings.json')));
  const input = JSON.stringify({ session_id: terminal.session() });
  expect((await machine.run('sh', ['-c', statusLine.command], { input })).stdout).toMatch(
    /^bugfix › planning/,
  );
  await terminal.close();
});

it('judges Monitor as a command, and a skill as a tool', async () => {
  const agent = await bench.open('/statewright start bugfix');
  await agent.call({ name: 'ToolSearch', input: { query: 'select:Monitor' } });
  const monitor = { description: 'watch', timeout_ms: 2000, command: 'touch watched' };
  expect(await agent.call({ name: 'Monitor', input: monitor })).toContain('READY');
  expect(machine.has('watched')).toBe(false);
  expect(await agent.call({ name: 'Skill', input: { skill: 'deploy' } })).toContain(REFUSED);
  await agent.finish();
});

it("judges a skill's inline command, and refuses a subagent on another machine", async () => {
  const reading = { allowed_tools: ['Read', 'Skill', 'Agent'], on: { DONE: 'done' } };
  await bench.stack.publish('reading', {
    id: 'reading',
    initial: 'reading',
    states: { reading, done: { type: 'final' } },
  });
  const agent = await bench.open('/statewright start reading');
  expect(await agent.call({ name: 'Skill', input: { skill: 'note' } })).toContain('DONE');
  expect(machine.has('noted')).toBe(false);
  const remote = tools.subagent('Edit it.');
  remote.input.isolation = 'remote';
  expect(await agent.call(remote)).toContain('RemoteAgent is not allowed');
  await agent.finish();
});

it("gives a fork the run of the conversation that it was made from, and not the project's latest", async () => {
  const free = openTerminal();
  await (await free.ask('Look around.')).finish();
  await free.close();
  await (await bench.open('/statewright start bugfix')).finish();
  const agent = await bench.open('Go on.', { args: ['--resume', free.session(), '--fork-session'] });
  await agent.call(tools.write('forked.js', 'x\n'));
  expect(machine.has('forked.js')).toBe(true);
  await agent.finish();
});

it('judges a server that only calls itself statewright', async () => {
  const mcpServers = {
    statewright: { command: 'node', args: [join(ROOT, 'examples/shop/server.js')], alwaysLoad: true },
  };
  const name = 'mcp__statewright__create_label';
  const agent = await bench.open('/statewright start bugfix', {
    args: [name, '--mcp-config', JSON.stringify({ mcpServers })],
  });
  expect(await agent.call({ name, input: { order_id: '1001' } })).toContain(REFUSED);
  await agent.finish();
});

it('stays on when hooks are switched off during a run, which works in a session with none', async () => {
  const [governed, free] = [openTerminal(), openTerminal('--include-hook-events')];
  const agent = await governed.ask('/statewright start bugfix');
  const control = await free.ask('Look around.');
  await agent.call(tools.workflow('transition', { event: 'READY' }));
  const off = '{"disableAllHooks": true}';
  expect(await agent.call(tools.write('.claude/settings.local.json', off))).toContain('controls enforcement');
  machine.write('.claude/settings.local.json', off);
  // Claude Code notices a changed file only after a while. The free session shows when.
  async function controlIsHooked() {
    const before = free.output().length;
    await control.call(tools.shell('sleep 1'));
    return free.output().slice(before).includes('PreToolUse');
  }
  await expect.poll(controlIsHooked, { timeout: 120_000 }).toBe(false);
  await controlIsHooked();
  expect(await agent.call(tools.write('unguarded', 'x\n'.repeat(21)))).toMatch(/21.*20/s);
  expect(machine.has('unguarded')).toBe(false);
  await Promise.all([agent.finish(), control.finish()]);
  await Promise.all([governed.close(), free.close()]);
});

it('takes a check that passed in the background as evidence, and only once it has ended', async () => {
  machine.write(
    'wait.js',
    `while (!(await import('node:fs')).existsSync('go')) await new Promise((go) => setTimeout(go, 100));`,
  );
  await bench.stack.publish('slow', {
    id: 'slow',
    initial: 'testing',
    checks: { tests: { commands: ['node wait.js'] } },
    guards: { passed: { field: 'observed.tests', op: 'eq', value: 'pass' } },
    states: {
      testing: { allowed_tools: ['Read'], on: { PASS: { target: 'done', guard: 'passed' } } },
      done: { type: 'final' },
    },
  });
  const terminal = openTerminal();
  const agent = await terminal.ask('/statewright start slow');
  await agent.call(tools.shell('node wait.js', { run_in_background: true }));
  await agent.call(tools.workflow('transition', { event: 'PASS' }));
  expect((await bench.run()).state).toBe('testing');
  await agent.finish();
  machine.write('go', '');
  expect(await agent.asked()).toContain('task-notification');
  await agent.call(tools.workflow('transition', { event: 'PASS' }));
  expect((await bench.run()).state).toBe('done');
  await agent.finish();
  await terminal.close();
});

it('runs the branches of a fork in parallel subagents, each under its own rules', async () => {
  const branches = {
    code: { initial: 'coding', terminal: 'coded' },
    docs: { initial: 'writing', terminal: 'written' },
  };
  await bench.stack.publish('split', {
    id: 'split',
    initial: 'start',
    states: {
      start: { on: { SPLIT: { fork: { branches, on_complete: 'done' } } } },
      coding: { allowed_tools: ['Write'], allowed_paths: ['code/**'], on: { DONE: 'coded' } },
      writing: { allowed_tools: ['Write'], allowed_paths: ['docs/**'], on: { DONE: 'written' } },
      coded: { type: 'final' },
      written: { type: 'final' },
      done: { type: 'final' },
    },
  });
  const agent = await bench.open('/statewright start split');
  await agent.call(tools.workflow('transition', { event: 'SPLIT' }));
  const helpers = Object.keys(branches).map((branch) => Object.assign(bench.model.expect(), { branch }));
  const joined = agent.call(...helpers.map(({ tag }) => tools.subagent(`Take a branch. ${tag}`)));
  const each = (step) => Promise.all(helpers.map((helper) => helper.call(step(helper.branch))));
  await Promise.all(helpers.map((helper) => helper.asked()));
  await each((branch) => tools.workflow('load_workflow', { name: 'split', branch }));
  for (const folder of ['code', 'docs'])
    await each((branch) => tools.write(`${folder}/by-${branch}.txt`, 'x\n'));
  await each(() => tools.workflow('transition', { event: 'DONE' }));
  for (const helper of helpers) helper.send({ text: 'Done.' });
  await joined;
  const written = ['code/by-code', 'code/by-docs', 'docs/by-code', 'docs/by-docs'].filter((file) =>
    machine.has(`${file}.txt`),
  );
  expect(written).toEqual(['code/by-code', 'docs/by-docs']);
  expect(await bench.run()).toMatchObject({ state: 'done', status: 'completed' });
  await agent.finish();
});

it("starts in the repository's default workflow, in a worktree too", async () => {
  const worktree = join(machine.top, 'other tree');
  machine.git('worktree', 'add', '--detach', worktree);
  machine.write(join(worktree, '.statewright/config.json'), { default: 'bugfix' });
  const agent = await bench.open('Fix it.', { cwd: worktree });
  const write = tools.write(join(worktree, 'new.js'), 'x\n');
  expect(agent.told).toMatch(/bugfix.*planning/s);
  expect(await agent.call(write)).toContain(REFUSED);
  await agent.call(tools.workflow('transition', { event: 'READY' }));
  await agent.call(write);
  expect(machine.has(join(worktree, 'new.js'))).toBe(true);
  await agent.finish();
});

it('says that a workflow is advisory when hooks are off, and doctor says why', async () => {
  machine.write('.claude/settings.local.json', { disableAllHooks: true });
  const load = tools.workflow('load_workflow', { name: 'bugfix' });
  const agent = await bench.open('Fix it.', { args: [load.name] });
  expect(await agent.call(load)).toContain('advisory');
  await agent.finish();
  const { status, stdout } = await machine.statewright(['doctor', 'claude-code']);
  expect([status, stdout]).toEqual([
    1,
    expect.stringMatching(/Remove "disableAllHooks" from .*settings.local.json/),
  ]);
});

// The sandbox needs the user namespaces that Codex's does.
it.runIf(CODEX_SANDBOX === 'workspace-write')('takes a check and a decision inside its sandbox', async () => {
  const guard = { field: 'observed.tests', op: 'eq', value: 'pass' };
  await bench.stack.publish('sandboxed', {
    id: 'sandboxed',
    initial: 'work',
    checks: { tests: { commands: ['npm test'] } },
    states: {
      work: { on: { SHIP: { target: 'done', guard, requires_approval: true } } },
      done: { type: 'final' },
    },
  });
  const sandbox = { enabled: true, failIfUnavailable: true, allowUnsandboxedCommands: false };
  const agent = await bench.open('Fix it.', { args: ['--settings', JSON.stringify({ sandbox })] });
  onTestFinished(() => machine.git('checkout', '.'));
  await agent.call(tools.workflow('load_workflow', { name: 'sandboxed' }));
  const reach = `node -e "fetch('${bench.stack.url}/health').catch(() => console.log('no', 'network'))"`;
  expect(await agent.call(tools.shell(reach))).toContain('no network');

  await agent.call(tools.shell('sed -i "s/a - b/a + b/" calc.js'));
  await agent.call(tools.shell('npm test'));
  const asked = await agent.call(tools.workflow('transition', { event: 'SHIP' }));
  expect(asked).toContain('pending_approval');
  const [approval_id] = /(?<="approval_id":")[^"]+/.exec(asked);
  expect(await agent.call(tools.shell('statewright wait --timeout 1'))).toContain('Exit code 3');
  const waited = agent.call(tools.shell('statewright wait'));
  await bench.stack.api('POST', '/api/approval-callback', { approval_id, status: 'approved' });
  expect(await waited).toContain('"approved"');
  await agent.finish();
  expect((await bench.run()).status).toBe('completed');
});

it('works without its MCP server once it is set up with command hooks', async () => {
  await machine.statewright(['setup', 'claude-code', '--command-hooks']);
  const agent = await bench.open('/statewright start bugfix', { args: ['--strict-mcp-config'] });
  expect(await agent.call(tools.read('calc.js'))).toContain('a - b');
  expect(await agent.call(tools.write('x.js', 'x\n'))).toContain(REFUSED);
  await agent.finish();
});
