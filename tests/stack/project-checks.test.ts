// What the built hook finds in a project, and what then counts. Every allowed command really runs.
import { afterAll, beforeAll, expect, it } from 'vitest';
import { openProject } from '../support/buggy-projects.ts';
import { createHookedAgent } from '../support/hooked-agent.ts';
import { startStack } from '../support/stack.ts';

const CONFIG = '.statewright/config.json';

const createPackage = (name, operator) => ({
  [`packages/${name}/package.json`]: JSON.stringify({ name, scripts: { test: 'node --test' } }),
  [`packages/${name}/add.mjs`]: `export const add = (a, b) => a ${operator} b;\n`,
  [`packages/${name}/add.test.mjs`]: `import assert from 'node:assert';
import test from 'node:test';
import { add } from './add.mjs';
test('adds', () => assert.equal(add(2, 3), 5));
`,
});

const MONOREPO = {
  'calc.js': undefined,
  'calc.test.js': undefined,
  'package.json': JSON.stringify({
    workspaces: ['packages/*'],
    scripts: { test: 'npm test --workspaces', sync: 'git push' },
  }),
  ...createPackage('broken', '-'),
  ...createPackage('sound', '+'),
};

let stack;
beforeAll(async () => {
  stack = await startStack();
});
afterAll(() => stack?.stop());

async function fix(agent) {
  await agent.load('bugfix', 'READY');
  await agent.edit('packages/broken/add.mjs', 'a - b', 'a + b');
  await agent.send('DONE');
}

it('needs the package that changed, with no settings, and names only its command', async () => {
  const { agent } = await openProject(stack, MONOREPO);
  await fix(agent);
  await agent.bash('npm test -w sound');
  const refusal = JSON.stringify(await agent.send('PASS'));
  expect(refusal).toContain('`cd packages/broken && npm test`');
  expect(refusal).not.toMatch(/pytest|go test/);
  expect((await agent.tryBash('npm run sync')).told).toContain('git push');
  await agent.bash('cd packages/broken && npm test 2>&1 | tail -12');
  await agent.send('PASS');
  expect((await agent.run()).status).toBe('completed');
});

it('takes the settings of the package that the session was opened in, over those of the root', async () => {
  const { machine } = await openProject(stack, {
    ...MONOREPO,
    [CONFIG]: '{"default": "bugfix", "colour": "red"}',
    [`packages/broken/${CONFIG}`]: '{"checks": {"tests": "node add.test.mjs"}}',
  });
  const agent = createHookedAgent(stack, { ...machine, project: machine.path('packages/broken') });
  const { systemMessage } = await agent.hook('SessionStart', { source: 'startup' });
  expect(systemMessage).toMatch(/started "bugfix"[^]*"colour" is no setting/);
  await agent.send('READY');
  await agent.edit('packages/broken/add.mjs', 'a - b', 'a + b');
  await agent.send('DONE');
  await agent.bash('node add.test.mjs');
  await agent.send('PASS');
  expect((await agent.run()).status).toBe('completed');
});

it("works under the main checkout's untracked settings in a worktree", async () => {
  const { machine } = await openProject(stack, MONOREPO);
  machine.git('worktree', 'add', '../other');
  machine.write(CONFIG, '{"default": "bugfix"}');
  const agent = createHookedAgent(stack, { ...machine, project: machine.path('../other') });
  expect((await agent.hook('SessionStart', { source: 'startup' })).systemMessage).toContain(
    'started "bugfix"',
  );
});
