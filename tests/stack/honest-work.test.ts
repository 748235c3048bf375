// Commands as agents type them, through the built hook. Every allowed command really runs.
import { afterAll, beforeAll, expect, it } from 'vitest';
import { openProject, PYTHON_PROJECT } from '../support/buggy-projects.ts';
import { startStack } from '../support/stack.ts';

let stack;
beforeAll(async () => {
  stack = await startStack();
});
afterAll(() => stack?.stop());

it('reproduces a bug in planning, and counts piped tests only once they pass', async () => {
  const { agent } = await openProject(stack, PYTHON_PROJECT);
  await agent.load('bugfix');
  expect((await agent.bash('python -c "import calc; print(calc.add(2, 3))"')).output).toBe('-1\n');
  expect((await agent.bash('pytest -xvs 2>&1 | tail -30')).told).toContain('"tests" failed');
  await agent.send('READY');
  await agent.edit('calc.py', 'a - b', 'a + b');
  expect((await agent.bash('pytest -k add')).told).toContain('does not count');
  expect((await agent.bash('timeout 60 python -m pytest tests -q | tail -3')).told).toContain(
    '"tests" passed',
  );
  await agent.send('DONE');
  expect((await agent.send('PASS')).to).toBe('completed');
});

it('runs a scratch script in planning, and counts the tests on the line that deletes it', async () => {
  const { agent } = await openProject(stack, PYTHON_PROJECT);
  await agent.load('bugfix');
  const script = "cat > repro.py <<'EOF'\nimport calc\nprint(calc.add(2, 3))\nEOF\npython repro.py";
  expect((await agent.bash(script)).output).toBe('-1\n');
  expect((await agent.tryBash(script.replaceAll('repro.py', 'calc.py'))).refused).toBe(true);
  await agent.send('READY');
  await agent.edit('calc.py', 'a - b', 'a + b');
  await agent.send('DONE');
  await agent.bash('rm repro.py && pytest -q | grep -E "passed|failed"');
  expect((await agent.send('PASS')).to).toBe('completed');
});

it("counts npm's workspaces behind tail only once the package that is cut off passes", async () => {
  const member = (name, test) => ({
    [`${name}/package.json`]: JSON.stringify({ name, scripts: { test: 'node --test' } }),
    [`${name}/index.js`]: 'module.exports = 1;\n',
    [`${name}/index.test.js`]: `require('node:test')('works', () => require('node:assert').ok(${test}));\n`,
  });
  const { agent } = await openProject(stack, {
    'package.json': JSON.stringify({ workspaces: ['a', 'b'], scripts: { test: 'npm test --workspaces' } }),
    ...member('a', "require('./index.js') === 3"),
    ...member('b', 'true'),
  });
  await agent.load('bugfix', 'READY');
  await agent.edit('a/index.js', '1', '2');
  expect((await agent.bash('npm test 2>&1 | tail -9')).told).toContain('does not count');
  await agent.edit('a/index.js', '2', '3');
  expect((await agent.bash('npm test 2>&1 | tail -9')).told).toContain('"tests" passed');
});

it('believes a printed exit status over a passing summary', async () => {
  const scripts = { test: 'node --test && node -e "process.exit(3)"' };
  const { agent } = await openProject(stack, { 'package.json': JSON.stringify({ type: 'module', scripts }) });
  await agent.load('bugfix', 'READY');
  await agent.edit('calc.js', 'a - b', 'a + b');
  expect((await agent.bash('npm test 2>&1 | tail -20')).told).toContain('does not count');
  expect((await agent.bash('npm test; echo "exit: $?"')).told).toMatch(/"tests" failed \(\d+ passed\)/);
});

it('keeps a pass for the push in the next turn of everyday, and asks before an ignored file goes', async () => {
  const { agent, machine } = await openProject(stack, {
    ...PYTHON_PROJECT,
    '.gitignore': '.env\nremote.git\n',
    '.statewright/config.json': '{"default": "everyday"}',
  });
  machine.write('.env', 'KEY=1\n');
  machine.git('init', '--bare', 'remote.git');
  const push = 'git push -q ./remote.git HEAD:refs/heads/fix';

  await agent.hook('UserPromptSubmit', { prompt: 'Fix add' });
  await agent.edit('calc.py', 'a - b', 'a + b');
  expect((await agent.tryBash(push)).told).toContain('must wait until the checks pass');
  await agent.bash('pytest -q; echo $?');
  expect((await agent.stop('Fixed.')).systemMessage).toContain('completed');

  await agent.hook('UserPromptSubmit', { prompt: 'Push it' });
  expect((await agent.bash(push)).exitCode).toBe(0);
  expect(await agent.stop('Pushed.')).toEqual({});

  await agent.hook('UserPromptSubmit', { prompt: 'Tidy up' });
  await agent.bash('rm calc.py');
  expect((await agent.tryBash('rm .env')).told).toContain('A person must approve');
});
