import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { CONFIG_FILE, readConfig, toRepositorySettings } from './config.ts';
import { useScratch } from './testing/scratch.ts';

const scratch = useScratch();
const read = (content) => (scratch.write(CONFIG_FILE, content), readConfig(scratch.root));

it('has no settings without the file, or with an empty one', () => {
  expect(readConfig(scratch.root)).toEqual({});
  expect(read('\n')).toEqual({});
});

it('reads a file with a BOM, CRLF, comments and trailing commas', () => {
  const saved =
    '\uFEFF{\r\n// ours\r\n"default": "计划", "checks": {"tests": ["a", "b",],}, "$schema": "x",}';
  expect(read(saved).warnings).toBeUndefined();
  expect(toRepositorySettings(read(saved))).toEqual({ default: '计划', checks: { tests: ['a', 'b'] } });
});

it('takes the name of a workflow without the spaces around it', () =>
  expect(read('{"default": " tdd "}').default).toBe('tdd'));

it('takes one command without a list, null as absent, and any name', () => {
  const { checks } = toRepositorySettings(
    read('{"default": null, "checks": {"__proto__": "make", "lint": null}}'),
  );
  expect(Object.entries(checks)).toEqual([['__proto__', ['make']]]);
});

it.each([
  ['{\n"default": "a"\n"checks": {}}', /line 3: not valid JSON \(comma expected\)/],
  ['{"default": "a",\n"default": "b"}', /line 2: "default" is given twice/],
  ['[]', /expected an object/],
  ['{"default": 3}', /"default" must be the name/],
  ['{"checks": ["npm test"]}', /"checks" must map names/],
  ['{"checks": {"tests": []}}', /"tests" must be a list of commands/],
  ['{"checks": {"tests": true}}', /"tests" must be a list of commands/],
  ['{"checks": {"tests": {"../other": "make"}}}', /names "..\/other", which must be one folder/],
  ['{"checks": {"tests": {"packages/*": "make"}}}', /must be one folder/],
  ['{"commands": {"read": []}}', /"commands" may hold "reads" and "wrappers"/],
  ['{"commands": {"reads": [""]}}', /"commands.reads" must be a list of commands/],
  ['{"checks": {"tests": "npm\u00a0test"}}', /"tests" holds a no-break space/],
  ['{"Checks": {}}', /"Checks" should be "checks"/],
  [Buffer.from('\uFEFF{}', 'utf16le'), /Save it as UTF-8/],
])('names the cause in %j', (content, cause) => expect(() => read(content)).toThrow(cause));

it('warns about an unknown key, and still reads the rest', () => {
  expect(read('{"default": "a", "timeout": 5, "_note": ""}')).toEqual({
    default: 'a',
    warnings: [
      expect.stringMatching(/"timeout" is no setting and has no effect. The settings are default, checks/),
    ],
  });
});

it.each([
  { default: 'mine', workflows: { mine: {} }, upstream_servers: [] },
  { initial: 'a', states: { a: {} }, checks: { tests: { commands: ['x'] } } },
])("says how to publish the workflows in the original product's file: %#", (content) => {
  const { warnings, bindings } = read(JSON.stringify(content));
  expect([warnings, bindings]).toEqual([
    [expect.stringContaining(`workflows push ${CONFIG_FILE} --publish`)],
    undefined,
  ]);
});

it('takes the nearest settings for each key and each check', () => {
  read(
    '{"default": "everyday", "share_diffs": false, "checks": {"tests": "make test", "lint": "make lint"}}',
  );
  scratch.write(
    `web/${CONFIG_FILE}`,
    '{"checks": {"tests": "npm test"}, "tests": {"files": ["!.tmp/**", "qa"]}}',
  );
  const config = readConfig(scratch.root, scratch.path('web/src'));
  expect(config).toMatchObject({ share_diffs: false, tests: { files: ['!web/.tmp/**', 'web/qa'] } });
  expect(toRepositorySettings(config)).toEqual({
    default: 'everyday',
    checks: { tests: ['cd web && npm test'], lint: ['make lint'] },
  });
  expect(toRepositorySettings(readConfig(scratch.root, scratch.path('api'))).checks.tests).toEqual([
    'make test',
  ]);
});

it("finds the main checkout's untracked settings from a worktree, unless that has its own", () => {
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], {
      cwd: scratch.root,
    });
  git('init', '-q');
  git('commit', '-q', '--allow-empty', '-m', 'first');
  git('worktree', 'add', '-q', '../other');
  read('{"default": "main"}');
  expect(readConfig(scratch.path('../other')).default).toBe('main');
  scratch.write(`../other/${CONFIG_FILE}`, '{"default": "own"}');
  expect(readConfig(scratch.path('../other')).default).toBe('own');
});
