import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createFolder } from '../../agent/src/testing/harness.ts';
import { runCli } from '../support/stack.ts';

const CONFIG = '.statewright/config.json';
const nodeTest = (body = '') => `import test from 'node:test';\ntest('a', () => {${body}});\n`;
const nodePackage = (scripts, more = {}) =>
  JSON.stringify({ scripts: { test: 'node --test', ...scripts }, ...more });
const PROJECT = {
  'package.json': nodePackage({ lint: 'node --check a.test.mjs' }),
  'a.test.mjs': nodeTest(),
};

async function init(files, args = ['--yes'], input = '') {
  const cwd = createFolder(files);
  const result = await runCli(['init', ...args], { cwd, input });
  const text = existsSync(join(cwd, CONFIG)) ? readFileSync(join(cwd, CONFIG), 'utf8') : undefined;
  return { ...result, cwd, text, settings: () => JSON.parse(text) };
}

it('shows what it found, tries it, writes the settings and says what is next', async () => {
  const { status, stdout, settings } = await init(PROJECT);
  expect([status, settings()]).toEqual([
    0,
    { default: 'everyday', checks: { tests: ['npm test'], lint: ['npm run lint'] } },
  ]);
  expect(stdout).toMatch(
    /typecheck +none found[^]*✓ tests: npm test passed in .* \(1 passed\)[^]*Next:[^]*statewright setup/,
  );
});

it('binds several packages by folder, which `statewright check` then runs', async () => {
  const packages = ['my api', 'web'].flatMap((name) => [
    [`${name}/package.json`, nodePackage()],
    [`${name}/a.test.mjs`, nodeTest()],
  ]);
  const { cwd, settings } = await init(Object.fromEntries(packages));
  expect(settings().checks).toEqual({ tests: { 'my api': ['npm test'], web: ['npm test'] } });
  expect((await runCli(['check', 'tests'], { cwd })).stdout).toMatch(
    /\$ cd 'my api' && npm test[^]*\$ cd web && npm test[^]*passed\.\n$/,
  );
});

it('keeps failing tests, and lets the person leave out a failing linter and the default', async () => {
  const files = {
    'package.json': nodePackage({ lint: 'node -e "process.exit(3)"' }),
    'a.test.mjs': nodeTest('throw 1'),
  };
  const { stdout, settings } = await init(files, [], '\nmaybe\nn\nno\ny\n');
  expect(settings()).toEqual({ checks: { tests: ['npm test'], lint: false } });
  expect(stdout).toMatch(
    /Failed: a\n +✗ tests: npm test failed[^]*1\. "npm test" failed\. An agent must mend that/,
  );
});

it('says so when a command cannot start, and asks for one when it finds none', async () => {
  const { stdout, settings } = await init({ 'README.md': '' }, [], './no-such-script\ny\ny\ny\n');
  expect(settings().checks).toEqual({ tests: ['./no-such-script'] });
  expect(stdout).toContain('Get "./no-such-script" to run');
});

it('keeps what the file has, comments too, and warns about an unknown key', async () => {
  const saved =
    '\uFEFF{\r\n  // ours\r\n  "default": "bugfix",\r\n  "colour": 1,\r\n  "checks": {"tests": "true"},\r\n}\r\n';
  const { cwd, text, stdout } = await init({ ...PROJECT, [CONFIG]: saved });
  expect(text).toMatch(/\/\/ ours\r\n {2}"default": "bugfix"[^]*"tests": "true"[^]*"npm run lint"/);
  expect(stdout).toContain('"colour" is no setting');
  expect((await runCli(['init', '--yes'], { cwd })).stdout).toContain('There is nothing to add');
});

it.each([
  ['a broken file', '{"default": ', ['--yes'], /line 1: not valid JSON/],
  [
    "the original product's file",
    '{"default": "a", "workflows": {"a": {}}}',
    ['--yes'],
    /workflows push.*Nothing was written/,
  ],
  ['no answer', '{}', [], /With --yes/],
])('writes nothing with %s', async (_, saved, args, message) => {
  const { status, stderr, text } = await init({ ...PROJECT, [CONFIG]: saved }, args);
  expect([status, stderr, text]).toEqual([1, expect.stringMatching(message), saved]);
});
