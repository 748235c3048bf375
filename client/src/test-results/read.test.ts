import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { readTestReport } from './read.ts';

const folder = new URL('fixtures/', import.meta.url);
const recorded: Record<
  string,
  Record<string, { command: string; status: number; output: string }>
> = Object.fromEntries(
  readdirSync(folder).map((file) => [
    file.replace('.json', ''),
    JSON.parse(readFileSync(new URL(file, folder), 'utf8')),
  ]),
);
const { wrappers, ...runners } = recorded;

type Report = ReturnType<typeof readTestReport>;
const describeReport = (report: Report) =>
  report && `${report.end} ${report.passed}/${report.failed}/${report.skipped}`;
const provesPass = (report: Report) => report?.end === 'finished' && report.passed > 0 && report.failed === 0;
const provesFailure = (report: Report) =>
  report?.end === 'load_failed' || (report?.end === 'finished' && report.failed > 0);

const getRun = (fixture: string, name: string) => recorded[fixture][name];
function read(fixture: string, name: string) {
  const { output, command } = getRun(fixture, name);
  return readTestReport(output, command);
}
const splitLines = (output: string) => output.trimEnd().split('\n');
const tail = (output: string, count: number) => splitLines(output).slice(-count).join('\n');

const pipe = (output: string, filters: string) =>
  spawnSync('bash', ['-c', filters], { input: output, encoding: 'utf8' }).stdout;

describe.each(Object.entries(runners))('%s', (fixture, runs) => {
  const list = (pattern: RegExp) => Object.keys(runs).filter((name) => pattern.test(name));
  const countsPackages = fixture === 'go' || fixture === 'gradle';
  const runsNothing = /--collect-only|-DskipTests/;
  const isSilent = (name: string) => /^(maven|gradle) pass -q/.test(`${fixture} ${name}`);

  it.each(list(/^pass/).filter((name) => !runsNothing.test(name) && !isSilent(name)))(
    'counts the tests of "%s"',
    (name) => {
      const report = read(fixture, name);
      expect(describeReport(report)).toBe(
        countsPackages && !/-v|-json/.test(name) ? 'finished 1/0/0' : 'finished 2/0/1',
      );
      expect(report?.unit).toBe(report?.passed === 1 ? 'packages' : undefined);
    },
  );

  it('counts and names failures', () => {
    const report = read(fixture, 'fail');
    expect(describeReport(report)).toBe(fixture === 'go' ? 'finished 0/1/0' : 'finished 1/2/1');
    expect(report?.failures.toSorted()).toEqual([
      expect.stringContaining('subtracts'),
      expect.stringContaining('tiles'),
    ]);
  });

  it.each(list(/^fail |^lie$/).filter((name) => !runsNothing.test(name)))(
    'sees the failure in "%s"',
    (name) => {
      const report = read(fixture, name);
      expect(provesFailure(report)).toBe(true);
      if (/ (-x|-f|--bail.*|--fail-fast)$/.test(name)) expect(report?.stoppedEarly).toBe(true);
    },
  );

  it.each(list(/^(empty file|no files|other project)$|--collect-only|-DskipTests/))(
    'takes "%s" for neither a pass nor a failure',
    (name) => {
      const report = read(fixture, name);
      expect(report?.end).toMatch(/finished|not_run/);
      expect(provesPass(report)).toBe(false);
      expect(provesFailure(report)).toBe(false);
    },
  );

  it.each(list(/unloadable|^syntax|^conftest|^missing import/))(
    'sees the import or compile error in "%s"',
    (name) => {
      expect(read(fixture, name)?.end).toBe('load_failed');
    },
  );

  it('knows a usage error', () => {
    // Mocha and Bun ignore options that they do not know.
    expect(read(fixture, 'usage')?.end).toBe(getRun(fixture, 'usage').status === 0 ? 'finished' : 'not_run');
  });

  // Gradle prints the same for such a run as for one that passes.
  it.each(fixture === 'gradle' ? [] : list(/exit/))(
    'finds no pass in "%s", where the code ends the process',
    (name) => {
      expect(read(fixture, name)).toBeDefined();
      expect(provesPass(read(fixture, name))).toBe(false);
    },
  );

  it('reads the same with CRLF, and behind a script', () => {
    for (const name of ['pass', 'fail', 'unloadable']) {
      const { output, command } = getRun(fixture, name);
      expect(readTestReport(output.replaceAll('\n', '\r\n'), command)).toEqual(read(fixture, name));
      expect(readTestReport(`${command}\n${output}`, 'make test')).toEqual(read(fixture, name));
    }
  });

  it('never finds a pass in a failing run, wherever head or tail cuts it', () => {
    for (const { output, command } of list(/^fail$|^unloadable$|^two packages$|^doctest$/).map((name) =>
      getRun(fixture, name),
    )) {
      splitLines(output).forEach((_, index, lines) => {
        const count = index + 1;
        expect(provesPass(readTestReport(tail(output, count), `${command} 2>&1 | tail -n ${count}`))).toBe(
          false,
        );
        expect(
          provesPass(readTestReport(lines.slice(0, count).join('\n'), `${command} | head -${count}`)),
        ).toBe(false);
      });
    }
  });

  it('finds a pass behind tail, tee and a head that cuts nothing', () => {
    const { output, command } = getRun(fixture, 'pass');
    expect(provesPass(readTestReport(tail(output, 15), `cd app && ${command} 2>&1 | tail -15`))).toBe(true);
    for (const filter of ['tee log', 'head -200'])
      expect(provesPass(readTestReport(output, `${command} | ${filter}`))).toBe(true);
  });

  it('never finds a pass in a failing run behind grep', () => {
    const FILTERS = [
      'grep -i pass',
      'grep -viE "fail|error"',
      'grep ok',
      'grep -E "^(ok|FAIL)|passed"',
      'head -3 | grep -v x',
    ];
    for (const name of list(/^fail$|^unloadable$|^two packages$|^doctest$|^captured lie$|^exit$/)) {
      const { output, command } = getRun(fixture, name);
      // Gradle does not notice an early exit at all.
      if (provesPass(read(fixture, name))) continue;
      for (const filters of FILTERS)
        expect(
          provesPass(readTestReport(pipe(output, filters), `${command} 2>&1 | ${filters}`)),
          `${name} ${filters}`,
        ).toBe(false);
    }
  });

  it('reads the summary of an output that a host cut in the middle', () => {
    const { output, command } = getRun(fixture, 'pass');
    const cut = `${output.slice(0, 10)}\n\n... [5000 characters truncated] ...\n\n${tail(output, 15)}`;
    expect(provesPass(readTestReport(cut, command))).toBe(true);
  });
});

describe('behind grep', () => {
  function readPiped(fixture: string, name: string, filters: string, scripts = '', npmSucceeded = false) {
    const { output, command } = getRun(fixture, name);
    return readTestReport(
      pipe(output, filters),
      `${command} 2>&1 | ${filters}`,
      () => scripts,
      () => npmSucceeded,
    );
  }

  it.each([
    ['pytest', 'grep -E "passed|failed"'],
    ['pytest', 'tail -20 | grep -E "passed|failed" | tail -1'],
    ['pytest', String.raw`grep -A 2 -e 'passed\|failed'`],
    ['go', "grep -E '^(ok|FAIL)'"],
    ['go', 'grep -v "no test files" | head -50'],
    ['cargo', 'grep -E "^test result|^running|error"'],
    ['jest', 'egrep "^Test"'],
  ])('finds a pass of %s when `%s` would have shown a failure', (fixture, filters) =>
    expect(provesPass(readPiped(fixture, 'pass', filters))).toBe(true),
  );

  it.each([
    ['pytest', 'grep passed'],
    ['pytest', 'grep -v failed'],
    ['pytest', 'grep -m1 ed'],
    ['pytest', 'grep "ed$UNSET"'],
    ['pytest', 'grep -h ed - /dev/null'],
    ['pytest', 'head -200 | grep ed'],
    ['go', 'grep ^ok'],
    ['go', 'head -50 | tail -5'],
    ['cargo', 'grep "test result"'],
  ])('finds no pass of %s when `%s` could have hidden one', (fixture, filters) =>
    expect(provesPass(readPiped(fixture, 'pass', filters))).toBe(false),
  );

  it('does not trust a filter behind a command that it does not know', () =>
    expect(readTestReport(getRun('go', 'pass').output, './test.sh | grep ^ok')?.end).toBe('unfinished'));

  it.each(['tail -4', 'grep -E " (pass|fail)"', 'grep passing'])(
    "believes the workspaces behind `%s` only on npm's word",
    (filters) => {
      const isPass = (scripts: string, npmSucceeded: boolean) =>
        provesPass(readPiped('wrappers', 'npm test --workspaces pass', filters, scripts, npmSucceeded));
      expect([isPass('', true), isPass('', false), isPass('a || true', true)]).toEqual([true, false, false]);
    },
  );

  it('finds a failure in the lines that are left', () =>
    expect(
      readPiped('wrappers', 'npm test --workspaces fail', 'grep -E "fail [0-9]|not ok|✖"'),
    ).toMatchObject({
      failed: 1,
      failures: ['adds'],
    }));
});

it.each([
  ['pytest', 'pytest test_a.py && pytest | tail -50'],
  ['go', 'go test ./calc && go test ./... | tail -50'],
])('wants a summary of each run of %s in a line that ends in a pipe', (fixture, line) => {
  const { output } = getRun(fixture, 'pass');
  expect(readTestReport(output + output, line)?.end).toBe('finished');
  expect(readTestReport(output, line)?.end).toBe('unfinished');
});

it("takes several runs of npm in such a line only on npm's word", () => {
  const { output } = getRun('wrappers', 'npm test --workspaces pass');
  const readEnd = (line: string, npmSucceeded: boolean) =>
    readTestReport(output, line, undefined, () => npmSucceeded)?.end;
  expect(readEnd('npm test -w a && npm test | tail -500', true)).toBe('finished');
  expect(readEnd('npm test -w a && npm test | tail -500', false)).toBe('unfinished');
  expect(readEnd('pnpm -F a test && pnpm test | tail -500', true)).toBe('unfinished');
});

describe('behind a package manager or make', () => {
  it.each(['npm test --workspaces', 'pnpm -r test', 'yarn workspaces run test'])(
    'adds up the packages of %s',
    (command) => {
      expect(read('wrappers', `${command} pass`)).toMatchObject({
        runner: 'mocha and node',
        end: 'finished',
        passed: 2,
      });
      expect(read('wrappers', `${command} fail`)).toMatchObject({
        failed: 1,
        failures: [expect.stringContaining('adds')],
      });
      expect(read('wrappers', `${command} exit`)?.end).toBe('unfinished');
    },
  );

  it.each(
    Object.keys(wrappers).filter((name) => /no manifest|no script|placeholder|missing runner/.test(name)),
  )('knows that nothing ran in "%s"', (name) => {
    expect(read('wrappers', name)?.end).toBe('not_run');
  });

  it('sees a failure that make ignores', () => {
    expect(describeReport(read('wrappers', 'make pass'))).toBe('finished 2/0/0');
    expect(describeReport(read('wrappers', 'make ignored failure'))).toBe('finished 1/1/0');
  });

  it("takes make's word for a later failure when a pipe hides the status", () => {
    expect(
      readTestReport(getRun('wrappers', 'make later step fails').output, 'make test 2>&1 | tail -50')?.end,
    ).toBe('unfinished');
  });

  it("does not trust the last package's summary when tail may hide an earlier failure", () => {
    const output = tail(getRun('wrappers', 'npm test --workspaces fail').output, 4);
    expect(readTestReport(output, 'npm test --workspaces 2>&1 | tail -4')?.end).toBe('unfinished');
    expect(readTestReport(output, 'npm test 2>&1 | tail -4', () => 'npm test -ws')?.end).toBe('unfinished');
    expect(readTestReport(output, 'npm test 2>&1 | tail -4', () => 'mocha')).toMatchObject({
      end: 'finished',
      partial: true,
    });
  });

  it('says nothing of a runner that it does not know, or of other commands', () => {
    expect(read('wrappers', 'npm unknown runner')).toBeUndefined();
    expect(
      readTestReport('TAP version 13\nok 1 adds\n\n1..1\n# tests 1\n# pass  1\n\n# ok\n', 'npm test'),
    ).toBeUndefined();
    expect(readTestReport(getRun('cargo', 'unloadable').output, 'cargo build')).toBeUndefined();
    expect(readTestReport('sh: 1: rg: not found', 'rg test')).toBeUndefined();
    expect(readTestReport('', 'pytest > log')).toBeUndefined();
  });
});

describe('particular cases', () => {
  it.each([
    [
      'pytest',
      'mixed',
      { passed: 0, failed: 2, skipped: 1, failures: ['test_a.py::test_c[a - b]', 'test_a.py::test_b'] },
    ],
    ['pytest', 'captured lie', { passed: 0, failed: 1 }],
    ['pytest', 'filter', { passed: 1, filtered: true }],
    ['pytest', 'not installed', { end: 'not_run' }],
    ['unittest', 'unloadable', { unloadable: ['test_calc.py'] }],
    ['cargo', 'doctest', { passed: 1, failures: ['src/lib.rs - add'] }],
    ['cargo', 'unloadable', { unloadable: ['tests/new.rs'] }],
    ['go', 'filter', { passed: 0 }],
    ['go', 'two packages', { passed: 1, failed: 1, failures: ['TestA', 'TestA/b'] }],
    ['jest', 'one unloadable', { passed: 1, unloadable: ['test/new.test.js'] }],
    ['mocha', 'nested', { failures: ['calc subtracts'] }],
  ])('reads %s: %s', (fixture, name, expected) => expect(read(fixture, name)).toMatchObject(expected));

  it('leaves the outcome to the exit status when a host cut the summary off', () => {
    const { output } = getRun('pytest', 'exit');
    expect(readTestReport(`${output}\n... [900 lines truncated] ...`, 'pytest')).toBeUndefined();
  });

  it('asks for more when tail keeps only an empty run of doctests', () => {
    expect(readTestReport(tail(getRun('cargo', 'pass').output, 4), 'cargo test | tail -5')?.end).toBe(
      'unfinished',
    );
  });

  it.each([
    '.',
    '\n',
    ' ',
    '1 passed, ',
    '  1) a\n',
    '       a\n',
    '> mocha\n',
    ' 1 pass\n',
    'a/b test: x\n',
    '\x1b[',
    'FAIL a ',
  ])('reads a megabyte of %j in time', (piece) => {
    const output = `${piece.repeat(1_000_000 / piece.length)}\n${getRun('pytest', 'fail').output}`;
    expect(readTestReport(output, 'make test')?.failed).toBe(2);
  });
});
