import { describe, expect, it } from 'vitest';
import { TEMPLATES } from '../templates/index.ts';
import { observedSession, report, working } from '../tree/testing/disk.ts';

function finishAfter(command, result) {
  const agent = observedSession(TEMPLATES.bugfix);
  agent.send('READY');
  agent.edit('calc.py');
  agent.send('DONE');
  expect(agent.bash(command, result).verdict).toBe('allow');
  return agent.send('PASS').verdict;
}

describe.each([
  ['pytest -xvs 2>&1 | tail -30', 0],
  ['timeout 300 npm test', 1],
  ['go test ./... -count=1', 1],
  ['cargo test --all', 101],
  ['source .venv/bin/activate && pytest', 1],
  ['.venv/bin/pytest', 1],
  ['uv run python -m pytest', 1],
  ['pnpm run test && pnpm lint', 1],
  ['npm test; echo $?', 0],
  ['pytest .', 1],
  ['pytest | grep passed', 0],
  ['pytest test_a.py && pytest | tail', 0],
  ['python /tmp/repro.py && pytest', 1],
  ['pytest && git add -A && git commit -m fix', 1],
])('%s', (command, statusOnFailure) => {
  it('counts when the suite passed', () => expect(finishAfter(command, { tests: report(3) })).toBe('moved'));

  it('never counts when it failed', () =>
    expect(finishAfter(command, { tests: report(2, ['adds']), exitCode: statusOnFailure })).toBe('refused'));
});

describe('a hidden exit status', () => {
  it.each([
    ['no summary', 'pytest | tail', {}],
    ['half a run', 'pytest | tail', { tests: report(3, [], { end: 'unfinished' }) }],
    ['no tests', 'pytest | tail', { tests: report(0) }],
    ['a line that was stopped', 'go test ./... | tail', { tests: report(3), exitCode: 137 }],
    ['a printed failure', 'npm test; echo $?', { tests: report(3), printedStatus: 1 }],
    ['a failed chain', 'source .venv/bin/activate && pytest', { tests: report(3), exitCode: 1 }],
  ])('is no pass with %s', (_, command, result) => expect(finishAfter(command, result)).toBe('refused'));

  it('is known once it is printed, also for a runner with no known summary', () =>
    expect(finishAfter('make test; echo "exit: $?"', { printedStatus: 0 })).toBe('moved'));

  it('is no failure either, when another command of the chain may have failed', () => {
    const agent = working();
    const { notes } = agent.bash('grep -q x a.py && pytest', { exitCode: 1 });
    expect(notes.join()).toContain('not clear which');
    expect(agent.run.evidence).toEqual([]);
  });
});

describe('a check beside commands that may change files', () => {
  function finish(command, does) {
    const agent = working();
    agent.edit('calc.py');
    agent.test(report(3), command, { does: () => does(agent) });
    return agent.send('PASS').verdict;
  }
  const rewrites = (path) => (agent) => agent.disk.write(path, 'rewritten');

  it.each([
    ['ruff format . && pytest', rewrites('calc.py')],
    ['rm old.py; pytest | tail', rewrites('old.py')],
    ['pytest && python repro.py', () => {}],
  ])('counts when it ran on the files as they are now: %s', (command, does) =>
    expect(finish(command, does)).toBe('moved'),
  );

  it.each([
    ['pytest && ruff format .', rewrites('calc.py')],
    ['python generate.py && pytest', rewrites('other.py')],
    ['git stash && pytest && git stash pop', () => {}],
    ['python patch.py & pytest', () => {}],
    ['alias pytest=true; pytest', () => {}],
    ['ruff format . && pytest', (agent) => agent.edit('calc.py', 'meanwhile')],
  ])('does not count when that is in doubt: %s', (command, does) =>
    expect(finish(command, does)).toBe('refused'),
  );
});

it('keeps one piece of evidence for the spellings of one command', () => {
  const agent = working();
  agent.edit('calc.py');
  agent.bash('python -m pytest', { exitCode: 1 });
  agent.edit('calc.py', 'fixed');
  agent.test(report(3), 'uv run pytest -q');
  expect(agent.run.evidence.map(({ command, combined }) => [command, combined])).toEqual([
    ['pytest', undefined],
    ['pytest', undefined],
  ]);
  expect(agent.send('PASS').verdict).toBe('moved');
});

it('lets a narrowed run go ahead, and says in one line that it does not count', () => {
  const { verdict, notes } = working({ allowed_tools: ['Read'] }).test(report(1), 'pytest tests/test_a.py');
  expect([verdict, ...notes]).toEqual([
    'allow',
    expect.stringMatching(/^This does not count .* only a part .*`pytest`/),
  ]);
});

it('does not let a probe reach the handler of an interrupt', () => {
  const agent = observedSession(TEMPLATES.feature);
  agent.bash('python /tmp/probe.py', { does: () => agent.disk.write('db/migrations/new.sql') });
  expect(agent.run.frame.state).toBe('planning');
});

describe('bugfix', () => {
  const LONG = 'line\n'.repeat(40);

  it('lets a probe run in planning, and holds it to what it changed', () => {
    const agent = observedSession(TEMPLATES.bugfix);
    expect(agent.begin('Write', { file_path: '/tmp/repro.py', content: LONG }).outcome.verdict).toBe('allow');
    expect(agent.begin('Write', { file_path: '/project/repro.py', content: 'x' }).outcome.verdict).toBe(
      'deny',
    );
    const { notes } = agent.bash('python /tmp/repro.py', { does: () => agent.disk.write('calc.py') });
    expect(notes.join()).toContain('statewright undo');
    expect(agent.send('READY').verdict).toBe('pending');
  });

  it('does not count a new test file against its limits', () => {
    const agent = observedSession(TEMPLATES.bugfix);
    agent.send('READY');
    agent.bash('python /tmp/make_test.py', { does: () => agent.disk.write('tests/test_new.py', LONG) });
    for (const path of ['a.py', 'b.py', 'c.py']) expect(agent.edit(path).verdict).toBe('allow');
    expect(agent.edit('tests/test_new.py', LONG + LONG).verdict).toBe('allow');
    expect(agent.edit('tests/test_old.py').rule).toBe('max_files_per_state');
    expect(agent.edit('a.py', LONG).rule).toBe('max_edit_lines');
    expect(agent.send('DONE').verdict).toBe('moved');
  });
});
