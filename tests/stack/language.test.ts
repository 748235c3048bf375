import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect, it } from 'vitest';

const CLI = fileURLToPath(new URL('../../dist/statewright.js', import.meta.url));
const cwd = mkdtempSync(join(tmpdir(), 'statewright-language-'));
afterAll(() => rmSync(cwd, { recursive: true }));

const statewright = (args, input = '') =>
  spawnSync(process.execPath, [CLI, ...args], { cwd, input, encoding: 'utf8' });
const parent = `initial: a
states:
  a:
    on:
      GO: { invoke: 'the = child', on_complete: z }
  z: { type: final }
`;
const child = (tools) =>
  JSON.stringify({
    initial: 'k',
    states: { k: { allowed_tools: tools, on: { END: 'z' } }, z: { type: 'final' } },
  });
writeFileSync(join(cwd, 'parent.yaml'), parent);
writeFileSync(join(cwd, 'broken.yaml'), parent.replace('on_complete: z', 'on_complete: y'));
writeFileSync(join(cwd, 'child.json'), child(['Read']));
writeFileSync(join(cwd, 'wider.json'), child(['Read', 'WebFetch']));
writeFileSync(join(cwd, 'utf16.json'), `\uFEFF${child([])}`, 'utf16le');
const family = ['parent.yaml', 'the = child=child.json'];

it('validate passes a sound family, and only warns of a missing child', () => {
  expect(statewright(['validate', '--json', ...family])).toMatchObject({ status: 0, stdout: '[]\n' });
  expect(statewright(['validate', 'parent.yaml'])).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('missing_child'),
  });
  expect(statewright(['validate', '--strict', 'parent.yaml']).status).toBe(1);
});

it('validate reports every file, each error with its line', () => {
  const { status, stdout } = statewright(['validate', '--json', 'broken.yaml', 'absent.json', 'utf16.json']);
  expect(status).toBe(1);
  expect(JSON.parse(stdout).filter(({ severity }) => severity === 'error')).toMatchObject([
    { file: 'broken.yaml', code: 'unknown_state', path: 'states.a.on.GO.on_complete', line: 5 },
    { file: 'absent.json', code: 'unreadable_file' },
    { file: 'utf16.json', hint: 'Save it as UTF-8.' },
  ]);
});

it('simulate prints a line a step, and exits 1 on a mismatch', () => {
  const steps = '\uFEFF{"event": "GO"}\r\n\r\n{"tool": "WebFetch", "expect": "allow"}\r\n{"event": "END"}';
  const { status, stdout, stderr } = statewright(['simulate', '--json', ...family], steps);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { verdict: 'moved', state: 'k', status: 'active' },
    { verdict: 'deny', state: 'k', reason: expect.stringContaining('END') },
    { verdict: 'moved', state: 'z', status: 'completed' },
  ]);
  expect([status, stderr]).toEqual([1, 'line 3: expected allow, but got deny\n']);
});

it('simulate exits 2 on a step or a workflow that it cannot use', () => {
  expect(statewright(['simulate', 'child.json'], '{"event": ')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('line 1'),
  });
  expect(statewright(['simulate', 'broken.yaml'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('broken.yaml:5'),
  });
});

it('surface shows what a changed child adds', () => {
  const { stdout } = statewright([
    'surface',
    'parent.yaml',
    'the = child=wider.json',
    '--against',
    ...family,
  ]);
  expect(stdout).toMatch(/^the = child\/k {2}\(changed\)\n {2}\+ tools +WebFetch\n$/);
});

it('validate, simulate and surface see the result of extending a template or another file', () => {
  writeFileSync(
    join(cwd, 'ours.yaml'),
    'extends: bugfix\nstates:\n  planning:\n    extra_commands: [docker compose up]\n',
  );
  writeFileSync(join(cwd, 'mine.yaml'), 'extends: ours\nstates:\n  planning:\n    max_iterations: 9\n');
  expect(statewright(['validate', 'mine.yaml'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('mine.yaml:1: error missing_base'),
  });
  expect(statewright(['validate', 'mine.yaml', 'ours.yaml']).status).toBe(0);
  const step = { tool: 'Bash', input: { command: 'docker compose up' }, changes: ['a.log'] };
  expect(statewright(['simulate', 'mine.yaml', 'ours.yaml'], JSON.stringify(step)).stdout).toMatch(/^allow /);
  expect(statewright(['surface', 'mine.yaml', 'ours.yaml', '--against', 'ours.yaml']).stdout).toMatch(
    /^planning .*\+ limits +max_iterations 9\n$/s,
  );
  expect(JSON.parse(statewright(['schema', '--extends']).stdout).required).toEqual(['extends']);
});

it('schema prints a JSON Schema', () => {
  expect(JSON.parse(statewright(['schema']).stdout).required).toEqual(['initial', 'states']);
});

it('shows the names in a file without letting them steer the terminal', () => {
  writeFileSync(join(cwd, 'steering.json'), child(['Read']).replaceAll('"k"', '"k\\u202e\\u009b"'));
  const runs = [
    statewright(['surface', 'steering.json']),
    statewright(['simulate', 'steering.json'], '{"tool": "Read", "expect_state": "z"}'),
  ];
  for (const { stdout, stderr } of runs) {
    expect(stdout).toContain('k\\u202e\\u009b');
    expect(stdout + stderr).not.toMatch(/[\u202e\u009b]/);
  }
});

it('simulate says so when its script is empty', () => {
  expect(statewright(['simulate', 'child.json'], '# nothing yet\n').stderr).toContain('no step');
});

it.each(['utf16le', 'latin1'])('simulate refuses a script saved as %s', (encoding) => {
  const script = Buffer.from('{"tool": "Read", "input": {"file_path": "café.md"}}\n', encoding);
  expect(statewright(['simulate', 'child.json'], script)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('line 1: This is not UTF-8'),
  });
});
