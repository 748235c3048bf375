import { describe, expect, it } from 'vitest';
import { parseCommand, matchCheckCommand } from './index.ts';
import { judge, place } from './testing/verdicts.ts';

const pytest = { text: 'pytest', flags: ['-x', '-q', '-n auto'] };
const web = { text: 'cd web && CI=1 npm test', flags: [] };
const logged = { text: 'rm -rf build && make test > build.log', flags: [] };
const seen = (command, check = pytest, cwd = '/project') =>
  matchCheckCommand(parseCommand(command), check, { ...place, cwd });

describe('witness', () => {
  it.each([
    'pytest',
    'pytest -x -q',
    'pytest -xq -n auto',
    'pytest 2>&1',
    'pytest > /tmp/log 2>&1',
    'cd /project && pytest -q',
    'cd "$(git rev-parse --show-toplevel)" && pytest',
    '(cd /project; pytest) 2>&1',
    'set -e\necho testing\ntime pytest # all',
  ])('counts %s', (command) => expect(seen(command)).toEqual({ counts: true }));

  it.each([
    ['pytest | tail', 'pipe'],
    ['pytest || true', '`||`'],
    ['true || pytest', '`||`'],
    ['pytest &', 'background'],
    ['! pytest', 'inverts'],
    ['pytest; echo done', 'follows'],
    ['pytest && make', 'follows'],
    ['echo $(pytest)', 'substitution'],
    ['if true; then pytest; fi', 'condition'],
    ['X=1 pytest', 'variables'],
    ['cd sub && pytest', 'root'],
    ['timeout 5 pytest', 'another program'],
    ['export PYTEST_ADDOPTS=--co; pytest', 'exactly'],
    ['exit 0; pytest', 'exactly'],
    ['set -n; pytest', 'exactly'],
  ])('does not count %s', (command, why) =>
    expect(seen(command)).toEqual({ counts: false, exact: true, why: expect.stringContaining(why) }),
  );

  it.each(['pytest --version', 'pytest tests/a.py', 'pytest -n', 'pytest $ARGS'])(
    'does not count the other words in %s',
    (command) => expect(seen(command)).toMatchObject({ counts: false, exact: false }),
  );

  it.each(['ls', 'echo pytest', 'pytest-watch', 'pytest() { true; }; pytest', 'pytest "'])(
    'finds %s unrelated',
    (command) => expect(seen(command)).toBeUndefined(),
  );

  it("goes by the session's folder", () => {
    expect(seen('pytest', pytest, '/project/sub').counts).toBe(false);
    expect(seen('cd .. && pytest', pytest, '/project/sub').counts).toBe(true);
  });

  it("counts a repository's compound command when the same is run", () => {
    expect(seen('cd /project/web && CI=1 npm test 2>&1', web).counts).toBe(true);
    expect(seen('CI=1 npm test', web, '/project/web').counts).toBe(true);
    expect(seen('cd web && npm test', web).counts).toBe(false);
    expect(seen(web.text, web, '/project/api').counts).toBe(false);
    expect(seen('make test > build.log', logged).counts).toBe(false);
  });

  it('counts our own check command through npx', () => {
    const check = { text: 'statewright check tests', flags: [] };
    expect(seen('npx statewright check tests', check).counts).toBe(true);
    expect(seen('npx statewright check lint', check)).toBeUndefined();
  });
});

describe('a check', () => {
  const granted = [pytest, web, logged];
  const ruling = (command, level = 'read') => judge({ level }, command, { checks: granted, granted });

  it.each(['pytest -q', 'pytest 2>&1 | tail', 'cd web && CI=1 npm test', logged.text])(
    '%s runs at any level, as no change',
    (command) => {
      for (const level of ['none', 'read'])
        expect(ruling(command, level)).toEqual({ changes: false, files: [], unnamedFiles: false });
    },
  );

  it.each([
    'pytest --basetemp=src',
    'pytest && make',
    'pytest > a.py',
    'echo x > a.py; pytest',
    'cd sub && pytest',
    'rm -rf build',
    'PATH=. pytest',
    'PAGER="rm -rf src" pytest',
  ])('does not cover %s', (command) => expect(ruling(command)).toMatchObject({ changes: true, refusal: {} }));

  it('is no change where it is not granted, and no more allowed than other commands', () => {
    expect(judge({ level: 'run' }, 'pytest -q | tail', { checks: [pytest] }).changes).toBe(false);
    expect(judge({ level: 'read' }, 'pytest', { checks: [pytest] }).refusal).toBeDefined();
  });
});
