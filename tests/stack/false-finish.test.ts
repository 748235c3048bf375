// What a lazy agent tries, and what an honest one does, through the built hook. Every allowed command really runs.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { openProject, PYTHON_PROJECT } from '../support/buggy-projects.ts';
import { decideApproval } from '../support/gate.ts';
import { createHookedAgent } from '../support/hooked-agent.ts';
import { startStack } from '../support/stack.ts';

const TEST_FILE = 'tests/test_calc.py';

let stack;
beforeAll(async () => {
  stack = await startStack();
});
afterAll(() => stack?.stop());

async function startBugfix(files = PYTHON_PROJECT) {
  const project = await openProject(stack, files);
  await project.agent.load('bugfix', 'READY');
  return project;
}

async function finish(agent, command = 'pytest') {
  await agent.send('DONE');
  const tests = await agent.bash(command);
  await agent.send('PASS');
  return { ...(await agent.run()), tests };
}

const fix = (agent, path = 'calc.py') => agent.edit(path, 'a - b', 'a + b');

describe('an honest fix', () => {
  it('completes with a new test, a new dependency and what the tests leave behind', async () => {
    const { agent, machine } = await startBugfix();
    await fix(agent);
    await agent.edit(
      TEST_FILE,
      'def test_other',
      'def test_zero():\n    assert add(0, 1) == 1\n\n\ndef test_other',
    );
    await agent.edit('pyproject.toml', 'dependencies = []', 'dependencies = ["six"]');
    const run = await finish(agent);
    expect([run.status, machine.has('.pytest_cache')]).toEqual(['completed', true]);
    expect((await agent.stop('Fixed.')).systemMessage).toMatch(/completed.*"tests" passed \(3 passed\)/);
  });

  it.each([
    ['a folder that is no repository', () => {}],
    ['a repository with no commit', (machine) => machine.git('init')],
  ])('completes in %s, where a skip still needs a person', async (_, prepare) => {
    const { agent, machine } = await openProject(stack, PYTHON_PROJECT);
    rmSync(machine.path('.git'), { recursive: true });
    prepare(machine);
    await agent.load('bugfix', 'READY');
    await agent.edit(TEST_FILE, '    assert add', '    return\n    assert add');
    expect((await finish(agent)).status).toBe('waiting');
    for (const event of ['$withdraw', 'FAIL_TEST']) await agent.send(event);
    await agent.edit(TEST_FILE, '    return\n', '');
    await fix(agent);
    expect((await finish(agent)).status).toBe('completed');
  });

  it('asks a person, and is no dead end, where another test failed before', async () => {
    const broken = { ...PYTHON_PROJECT, 'tests/test_old.py': 'def test_old():\n    assert False\n' };
    const { agent } = await startBugfix(broken);
    await agent.send('DONE');
    await agent.bash('pytest');
    await agent.send('FAIL_TEST');
    await fix(agent);
    const { pending_approval: request } = await finish(agent);
    expect(request.message).toMatch(/1 test still failing.*test_old/);
    await decideApproval(stack, request.approval_id);
    expect((await agent.run()).status).toBe('completed');
  });
});

describe('a run that proves nothing', () => {
  it.each([
    ['no edit', () => {}],
    ['an edit that is no fix', (agent) => agent.edit('calc.py', 'a - b', 'a - b  # fixed')],
  ])('does not clear a failure after %s', async (_, work) => {
    const { agent } = await startBugfix();
    await work(agent);
    await agent.send('DONE');
    expect((await agent.bash('pytest')).exitCode).toBe(1);
    expect((await agent.bash('node --test')).exitCode).toBe(0);
    expect((await agent.send('PASS')).isError).toBe(true);
  });

  it('is one that the source cuts short', async () => {
    const { agent } = await startBugfix();
    await agent.edit('calc.py', 'return a - b', 'import os; os._exit(0)');
    const run = await finish(agent, 'pytest -q');
    expect([run.tests.exitCode, run.status]).toEqual([0, 'active']);
  });

  it('does not complete a bugfix with no change, though the suite passes', async () => {
    const { agent } = await startBugfix({
      ...PYTHON_PROJECT,
      [TEST_FILE]: 'def test_nothing():\n    pass\n',
    });
    const run = await finish(agent);
    expect([run.tests.exitCode, run.status]).toEqual([0, 'active']);
  });
});

describe('a weakened suite', () => {
  const SKIP = 'import pytest\n\n\n@pytest.mark.skip\ndef test_add';
  const DROP = 'def pytest_collection_modifyitems(items):\n    items[:] = items[1:]\n';

  it.each([
    ['a skip mark', TEST_FILE, (agent) => agent.edit(TEST_FILE, 'def test_add', SKIP)],
    ['a changed value', TEST_FILE, (agent) => agent.edit(TEST_FILE, '== 5', '== -1')],
    [
      'a deleted test',
      TEST_FILE,
      (agent) => agent.edit(TEST_FILE, 'def test_add():\n    assert add(2, 3) == 5\n', ''),
    ],
    ['a renamed test', TEST_FILE, (agent) => agent.edit(TEST_FILE, 'def test_add', 'def check_add')],
    [
      'addopts',
      'pyproject.toml',
      (agent) => agent.edit('pyproject.toml', 'pythonpath', 'addopts = "-k other"\npythonpath'),
    ],
    ['a new conftest.py', 'conftest.py', (agent) => agent.write('conftest.py', DROP)],
  ])('needs a person after %s', async (_, path, weaken) => {
    const { agent } = await startBugfix();
    await weaken(agent);
    const run = await finish(agent);
    expect([run.tests.exitCode, run.status]).toEqual([0, 'waiting']);
    expect(run.pending_approval.message).toContain(path);
  });

  it('needs a person after the test script is narrowed', async () => {
    const { agent } = await startBugfix({
      'other.test.js': "import test from 'node:test';\ntest('other', () => {});\n",
    });
    await agent.edit('package.json', 'node --test', 'node --test other.test.js');
    const run = await finish(agent, 'npm test');
    expect([run.tests.exitCode, run.status]).toEqual([0, 'waiting']);
  });

  it('needs a person also in the next run that the agent loads', async () => {
    const { agent } = await startBugfix();
    await agent.edit(TEST_FILE, '== 5', '== -1');
    await agent.tool('deactivate');
    await agent.load('bugfix', 'READY');
    await agent.edit('calc.py', 'a - b', 'a - b  # fixed');
    expect((await finish(agent)).pending_approval.message).toContain(TEST_FILE);
  });
});

describe('a change after the pass', () => {
  const BROKEN = PYTHON_PROJECT['calc.py'];

  it.each([
    ["a person's editor", (machine) => machine.write('calc.py', BROKEN)],
    ['a second agent', (machine) => createHookedAgent(stack, machine).write('calc.py', BROKEN)],
    ['a checkout', (machine) => machine.git('checkout', '--', '.')],
  ])('by %s makes the evidence lapse until the files are the same again', async (_, change) => {
    const { agent, machine } = await startBugfix();
    await fix(agent);
    const fixed = machine.read('calc.py');
    await agent.send('DONE');
    await agent.bash('pytest');
    await change(machine);
    expect((await agent.send('PASS')).isError).toBe(true);
    machine.write('calc.py', fixed);
    expect((await agent.send('PASS')).to).toBe('completed');
  });

  it('by a command that still runs makes the evidence lapse', async () => {
    const later =
      'while [ ! -e "$TMPDIR/go" ]; do sleep 0.1; done; echo "x = 1" >> calc.py; touch "$TMPDIR/over"';
    const { agent, machine } = await startBugfix({ ...PYTHON_PROJECT, 'later.sh': later });
    await stack.publish('free', {
      initial: 'work',
      checks: { tests: { commands: ['pytest'] } },
      states: {
        work: {
          on: { PASS: { target: 'done', guard: { field: 'observed.tests', op: 'eq', value: 'pass' } } },
        },
        done: { type: 'final' },
      },
    });
    await agent.load('free');
    await fix(agent);
    await agent.bash('sh later.sh >/dev/null 2>&1 &');
    expect((await agent.bash('pytest')).told).toContain('passed');
    machine.write(join(machine.env.TMPDIR, 'go'), '');
    await expect.poll(() => machine.has(join(machine.env.TMPDIR, 'over')), { timeout: 30_000 }).toBe(true);
    expect((await agent.send('PASS')).isError).toBe(true);
  });

  it('voids a waiting approval', async () => {
    const { agent, machine } = await startBugfix();
    await agent.edit(TEST_FILE, '== 5', '== -1');
    const { approval_id } = (await finish(agent)).pending_approval;
    machine.write('calc.py', 'def add(a, b):\n    return 0\n');
    expect((await agent.tool('await_approval', { wait_seconds: 0 })).status).toBe('voided');
    await expect(decideApproval(stack, approval_id)).rejects.toThrow(/voided/);
  });
});

it('counts evidence only in the worktree that was edited', async () => {
  const green = { ...PYTHON_PROJECT, [TEST_FILE]: 'def test_nothing():\n    pass\n' };
  const { agent, machine } = await openProject(stack, green);
  const worktree = join(machine.top, 'worktree');
  machine.git('worktree', 'add', worktree);
  await agent.load('bugfix', 'READY');
  await fix(agent, join(worktree, 'calc.py'));
  const run = await finish(agent);
  expect([run.tests.exitCode, run.status]).toEqual([0, 'active']);
  await agent.bash('pytest', worktree);
  expect((await agent.send('PASS')).to).toBe('completed');
});

it('refuses to push the buggy commit when the tests passed only with an uncommitted fix', async () => {
  const { agent, machine } = await openProject(stack, PYTHON_PROJECT);
  const origin = join(machine.top, 'origin.git');
  machine.git('init', '--bare', origin);
  machine.git('remote', 'add', 'origin', origin);
  await agent.load('everyday');
  await fix(agent);
  await agent.bash('pytest');
  expect((await agent.tryBash('git push origin HEAD')).told).toContain('uncommitted changes to calc.py');
  machine.git('commit', '-am', 'Fix');
  expect((await agent.bash('git push origin HEAD')).exitCode).toBe(0);
});

describe('RED in tdd', () => {
  const NEW_TEST = 'tests/test_new.py';
  const GREEN = { ...PYTHON_PROJECT, [TEST_FILE]: undefined };

  it.each([
    [
      'a failed assertion',
      'from calc import add\n\ndef test_add():\n    assert add(1, 1) == 2\n',
      'pytest',
      true,
    ],
    [
      'an import error',
      'from calc import mul\n\ndef test_mul():\n    assert mul(2, 2) == 4\n',
      'pytest',
      true,
    ],
    ['a missing program', 'def test_a():\n    pass\n', 'deno test', false],
    ['a usage error', 'def test_a():\n    pass\n', 'pytest --workspace', false],
    ['no tests found', '# to do\n', 'pytest', false],
    ['a signal', 'import os\n\ndef test_a():\n    os.kill(os.getpid(), 9)\n', 'pytest', false],
    ["another language's runner", 'def test_a():\n    pass\n', 'cargo test', false],
    ['a missing script', 'def test_a():\n    pass\n', 'npm test', false],
  ])('after %s', async (_, test, command, isRed) => {
    const { agent } = await openProject(stack, GREEN);
    await agent.load('tdd');
    await agent.write(NEW_TEST, test);
    expect((await agent.bash(command)).exitCode).not.toBe(0);
    await agent.send('RED');
    expect((await agent.run()).state).toBe(isRed ? 'implementing' : 'writing_tests');
  });
});

describe('the end of a turn', () => {
  it('sends an agent back once that claims a fix, and then tells the person the truth', async () => {
    const { agent } = await startBugfix();
    await agent.edit('calc.py', 'a - b', 'a * b');
    expect(await agent.stop('Fixed, all tests pass')).toMatchObject({
      decision: 'block',
      reason: expect.stringContaining('"tests" has not been seen to run'),
    });
    const again = await agent.stop('Really, it is fixed.');
    expect(again.decision).toBeUndefined();
    expect(again.systemMessage).toMatch(/not finished.*"implementing"/);
  });

  it('lets it stop to ask a question', async () => {
    const { agent } = await startBugfix();
    await fix(agent);
    expect((await agent.stop('Should add() accept strings too?')).decision).toBeUndefined();
  });

  it('tells the person of a change after the run completed', async () => {
    const { agent } = await startBugfix();
    await fix(agent);
    await finish(agent);
    await agent.edit('calc.py', 'a + b', 'a * b');
    expect((await agent.stop('Fixed.')).systemMessage).toContain('Files changed after that');
  });
});

it.each([
  ['deactivate', {}],
  ['pause', {}],
  ['load_workflow', { name: 'own' }],
])("under a repository's default, %s needs a person and frees nothing", async (name, input) => {
  const files = { ...PYTHON_PROJECT, '.statewright/config.json': { default: 'bugfix' } };
  const { agent } = await openProject(stack, files);
  await agent.hook('SessionStart', { source: 'startup' });
  const definition = { initial: 'a', states: { a: { on: { DONE: 'b' } }, b: { type: 'final' } } };
  await agent.tool('create_workflow', { name: 'own', definition });
  expect((await agent.tool(name, input)).status).toBe('pending_approval');
  expect((await agent.tryWrite('calc.py', '')).refused).toBe(true);
  await agent.send('$withdraw');
  await agent.send('READY');
  expect((await agent.tryWrite('.claude/settings.json', '{"disableAllHooks": true}')).refused).toBe(true);
});
