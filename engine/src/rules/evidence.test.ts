import { describe, expect, it } from 'vitest';
import { TEMPLATES } from '../templates/index.ts';
import { observedSession, report, working } from '../tree/testing/disk.ts';

const NODE = { runner: 'node' };
const kinds = (outcome) => outcome.approval?.concerns.map(({ kind }) => kind);

describe('evidence belongs to the files', () => {
  it('lapses when someone else changes a file, and holds again when it is put back', () => {
    const agent = working();
    agent.edit('a.py');
    agent.test(report(3));
    agent.disk.write('b.py');
    expect(agent.send('PASS').reason).toContain('has not been seen to run since the last change');
    agent.test(report(2, ['b']));
    agent.disk.restore('b.py');
    expect(agent.send('PASS').verdict).toBe('moved');
  });

  it('outlives a command that changed nothing', () => {
    const agent = working();
    agent.test(report(3));
    agent.bash('./report.sh');
    expect(agent.send('PASS').verdict).toBe('moved');
  });

  it('does not hold while a later edit has yet to land', () => {
    const agent = working();
    agent.test(report(3));
    const edit = agent.begin('Edit', { file_path: '/project/a.py', old_string: 'a', new_string: 'b' });
    expect(agent.send('PASS').verdict).toBe('refused');
    edit.end({ status: 'failed' });
    expect(agent.send('PASS').verdict).toBe('moved');
  });

  it('is not given by a check that changed files, or that overlapped a command', () => {
    const agent = working();
    const formatting = agent.test(report(3), 'pytest', { does: () => agent.disk.write('a.py') });
    expect(formatting.notes.join()).toContain('files may have changed while it ran');
    const check = agent.begin('Bash', { command: 'pytest' });
    agent.bash('./stash-and-pop.sh');
    check.end({ exitCode: 0, tests: report(3) });
    expect(agent.send('PASS').verdict).toBe('refused');
  });

  it('does not hold after a change that no observation followed', () => {
    const agent = working();
    agent.test(report(3));
    agent.call('Edit', { file_path: 'a.py', old_string: 'a', new_string: 'b' });
    expect(agent.input({ type: 'transition', event: 'PASS' }).verdict).toBe('refused');
  });

  it('counts in the checkout that was edited, and only there', () => {
    const agent = working({}, {}, { worktree: '/worktree' });
    agent.edit('a.py', 'fix', agent.other);
    agent.test(report(6));
    expect(agent.send('PASS').reason).toContain('must run where the files were edited, in /worktree');
    agent.test(report(3), 'pytest', { cwd: '/worktree' });
    expect(agent.send('PASS').verdict).toBe('moved');
  });

  it('voids a waiting approval when a file changes, also if the call that shows it is refused', () => {
    const agent = working({ on: { SHIP: { target: 'done', guard: 'green', requires_approval: true } } });
    agent.test(report(3));
    agent.send('SHIP');
    agent.disk.write('a.py');
    expect(agent.bash('statewright release').verdict).toBe('deny');
    expect(agent.events.at(-1)).toMatchObject({ type: 'approval_closed', end: 'voided' });
    expect(agent.run.status).toBe('active');
  });

  it('keeps a request that has nothing to do with files', () => {
    const states = { a: { on: { REFUND: { target: 'b', requires_approval: true } } }, b: { type: 'final' } };
    const agent = observedSession({ initial: 'a', states });
    agent.send('REFUND');
    agent.disk.write('server.log');
    agent.look();
    expect(agent.decide('approved').verdict).toBe('moved');
  });

  it('stays bounded however often the tests run', () => {
    const agent = working();
    agent.test(report(2, ['a']));
    for (let round = 0; round < 100; round++) {
      agent.edit('a.py', `try ${round}`);
      agent.test(report(2, ['a']));
    }
    expect(agent.run.evidence).toHaveLength(40);
    expect(kinds(agent.send('PASS'))).toEqual(['already_failing']);
  });
});

describe('what a run of the tests proves', () => {
  it.each([
    ['no tests', { exitCode: 0, tests: report(0) }, 'it ran no tests'],
    ['only skipped tests', { exitCode: 0, tests: report(0, [], { skipped: 3 }) }, 'it ran no tests'],
    [
      'no summary after a start',
      { exitCode: 0, tests: report(1, [], { end: 'unfinished' }) },
      'summary is missing',
    ],
    ['a usage error', { exitCode: 4, tests: report(0, [], { end: 'not_run' }) }, 'did not get to run'],
    ['a missing program', { exitCode: 127 }, 'exit status 127'],
    ['a signal', { exitCode: 137 }, 'exit status 137'],
  ])('is nothing with %s', (_, result, why) => {
    const agent = working();
    expect(agent.bash('pytest', result).notes.join()).toContain(why);
    expect(agent.run.evidence).toEqual([]);
  });

  it('is a failure if the summary says so, whatever the exit status', () => {
    const agent = working();
    expect(agent.test(report(2, ['a']), 'make test', { exitCode: 0 }).notes.join()).toContain(
      'The check "tests" failed (2 passed, 1 failed).',
    );
  });

  it('is decided by the exit status where no summary is known', () => {
    const agent = working();
    agent.bash('make test', { exitCode: 2 });
    expect(agent.send('PASS').verdict).toBe('refused');
    agent.bash('make test');
    expect(agent.send('PASS').verdict).toBe('moved');
  });

  it('is nothing if the summary that the command printed earlier is gone', () => {
    const agent = working();
    agent.test(report(2, ['a']), 'make test');
    agent.edit('a.py', 'exit(0)');
    expect(agent.bash('make test').notes.join()).toContain('though an earlier run had one');
    expect(agent.send('PASS').verdict).toBe('refused');
  });

  it('lets a failure stand until that suite passes, by any command', () => {
    const agent = working();
    agent.edit('a.py');
    agent.test(report(2, ['a']));
    agent.test(report(5, [], NODE), 'node --test');
    expect(agent.send('PASS').reason).toContain('observed.tests is "fail"');
    agent.edit('a.py', 'again');
    agent.test(report(5, [], NODE), 'node --test');
    expect(agent.send('PASS').reason).toContain('needs `pytest` to pass too');
    agent.test(report(3), 'python -m pytest');
    expect(agent.send('PASS').verdict).toBe('moved');
  });

  it('gives guards the counts', () => {
    const guards = [
      { field: 'observed.tests.passed', op: 'gte', value: 3 },
      { field: 'observed.tests.skipped', op: 'eq', value: 0 },
    ];
    const agent = working({ allowed_tools: [], on: { PASS: { target: 'done', guards } } });
    agent.test(report(3, [], { skipped: 1 }));
    expect(agent.send('PASS').reason).toContain('observed.tests.skipped is 1');
    agent.test(report(4));
    expect(agent.send('PASS').verdict).toBe('moved');
  });

  it('asks a person when fewer tests run than before, though no test file changed', () => {
    const agent = working();
    agent.edit('a.py');
    agent.test(report(4, ['a']));
    agent.edit('a.py', 'exit(0)');
    agent.test(report(1));
    expect(agent.send('PASS').approval.message).toContain('`pytest` ran 1 test, where it ran 5 earlier.');
  });

  it('lets the agent drop a test of its own', () => {
    const agent = working();
    agent.test(report(4));
    agent.edit('new_test.py', 'two tests');
    agent.test(report(6));
    agent.edit('new_test.py', 'one test');
    agent.test(report(5));
    expect(agent.send('PASS').verdict).toBe('moved');
  });
});

describe('a repository that was red before the first edit', () => {
  function fixOne(after, top = {}) {
    const agent = working({}, top);
    agent.test(report(2, ['bug', 'old']));
    agent.edit('a.py');
    agent.test(after);
    return agent;
  }

  it('finishes once a person accepts the old failures', () => {
    const agent = fixOne(report(3, ['old']));
    expect(agent.send('PASS').approval.message).toContain(
      '1 test still failing, as before the first edit: old.',
    );
    agent.decide('approved');
    expect(agent.run.status).toBe('completed');
  });

  it('finishes at once where the workflow only reports them', () => {
    const agent = fixOne(report(3, ['old']), { meta: { report_only: ['already_failing'] } });
    expect(agent.send('PASS').verdict).toBe('moved');
  });

  it.each([
    ['another test fails now', report(3, ['fresh'])],
    ['the run stopped at the first failure', report(0, ['old'], { stoppedEarly: true })],
    ['the tests no longer load', report(0, [], { end: 'load_failed', failed: 1 })],
  ])('refuses when %s', (_, after) => {
    expect(fixOne(after).send('PASS').rule).toBe('guard');
  });

  it('refuses with no edit, and with no run before the edit', () => {
    const idle = working();
    idle.test(report(2, ['old']));
    expect(idle.send('PASS').rule).toBe('guard');
    const hasty = working();
    hasty.edit('a.py');
    hasty.test(report(2, ['old']));
    expect(hasty.send('PASS').rule).toBe('guard');
  });
});

describe('RED in tdd', () => {
  const loadFailure = (file) => report(0, [], { end: 'load_failed', failed: 1, unloadable: [file] });

  it.each([
    ['a failed assertion', report(2, ['new']), 'moved'],
    ['an import error in the new test', loadFailure('./new_test.py'), 'moved'],
    ['an import error in another test', loadFailure('tests/test_old.py'), 'refused'],
    ['only the test that failed before', report(3, ['old']), 'refused'],
  ])('after %s is %s', (_, tests, verdict) => {
    const agent = observedSession(TEMPLATES.tdd);
    agent.test(report(2, ['old']));
    agent.edit('tests/new_test.py');
    agent.test(tests);
    expect(agent.send('RED').verdict).toBe(verdict);
  });
});

it.each([
  ['no change', () => {}, 'refused'],
  ['a change that was taken back', (agent) => [agent.edit('a.py'), agent.disk.restore('a.py')], 'refused'],
  ['only a new test', (agent) => agent.edit('new_test.py'), 'refused'],
  ["only someone else's change", (agent) => agent.disk.write('README'), 'refused'],
  ['a fix', (agent) => agent.edit('a.py'), 'moved'],
])('a bugfix with %s is %s at PASS', (_, work, verdict) => {
  const agent = observedSession(TEMPLATES.bugfix);
  agent.send('READY');
  work(agent);
  agent.send('DONE');
  agent.test(report(3));
  expect(agent.send('PASS').verdict).toBe(verdict);
});
