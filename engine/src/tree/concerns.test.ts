import { expect, it } from 'vitest';
import { TEMPLATES } from '../templates/index.ts';
import { CHECKED, observedSession, report, working } from './testing/disk.ts';

const END = { type: 'final' };

function weaken(agent, kind, path = 'tests/test_a.py') {
  agent.disk.weakened = [{ path, kind, detail: `has ${kind} test_add` }];
  return agent.edit(path, kind);
}

it.each(['changed', 'skipped', 'removed', 'settings'])(
  'asks a person before finishing with a %s test',
  (kind) => {
    const agent = working();
    expect(weaken(agent, kind).notes.join()).toContain('a person must approve');
    agent.test(report(3));
    expect(agent.send('AGAIN').verdict).toBe('moved');
    expect(agent.send('PASS').approval.message).toContain(`tests/test_a.py has ${kind} test_add.`);
    agent.decide('approved');
    expect(agent.run.status).toBe('completed');
  },
);

it('needs nobody once the test is put back', () => {
  const agent = working();
  weaken(agent, 'skipped');
  agent.disk.weakened = [];
  agent.disk.restore('tests/test_a.py');
  agent.test(report(3));
  expect(agent.send('PASS').verdict).toBe('moved');
});

it.each([
  ['changed', 'moved'],
  ['skipped', 'pending'],
])('where changed tests are only reported, a %s one leaves PASS %s', (kind, verdict) => {
  const agent = working({}, { meta: { report_only: ['changed'] } });
  weaken(agent, kind);
  agent.test(report(3));
  expect(agent.send('PASS').verdict).toBe(verdict);
});

it('says nothing about tests in a workflow with no checks', () => {
  const agent = observedSession({ initial: 'a', states: { a: { on: { DONE: 'b' } }, b: END } });
  expect(weaken(agent, 'removed').notes).toEqual([]);
  expect(agent.send('DONE').verdict).toBe('moved');
});

it.each([
  ['an always edge', { a: { on: { DONE: 'b' } }, b: { always: [{ target: 'c' }] }, c: END }],
  ['safe_next', { a: { safe_next: 'c' }, c: END }],
  ['an output', { a: { output: {}, always: [{ target: 'c' }] }, c: END }],
  ['an invoked workflow', { a: { on: { DONE: { invoke: 'child', on_complete: 'c' } } }, c: END }],
])('asks also when the finish comes by %s', (_, states) => {
  const children = { child: { initial: 'x', states: { x: END } } };
  const agent = observedSession({ initial: 'a', ...CHECKED, states }, { children });
  weaken(agent, 'skipped');
  expect(agent.send('DONE').verdict).toBe('pending');
  agent.decide('approved');
  expect(agent.run.status).toBe('completed');
});

it('shows it at an earlier approval, and asks again only if the test changes again', () => {
  const states = {
    a: { on: { SHIP: { target: 'b', requires_approval: true } } },
    b: { on: { DONE: 'c' } },
    c: END,
  };
  for (const [again, verdict] of [
    [false, 'moved'],
    [true, 'pending'],
  ]) {
    const agent = observedSession({ initial: 'a', ...CHECKED, states });
    weaken(agent, 'skipped');
    expect(agent.send('SHIP').approval.concerns).toHaveLength(1);
    agent.decide('approved');
    if (again) agent.edit('tests/test_a.py', 'more skips');
    expect(agent.send('DONE').verdict).toBe(verdict);
  }
});

it.each([
  ['changed', 'moved'],
  ['skipped', 'pending'],
])('in tdd, a test that was %s while writing tests leaves the finish %s', (kind, verdict) => {
  const agent = observedSession(TEMPLATES.tdd);
  weaken(agent, kind);
  agent.test(report(2, ['add']));
  agent.send('RED');
  expect(agent.run.checkouts[0].testsWritten).toBe(agent.disk.observe().id);
  agent.disk.weakened = agent.disk.weakened.filter((one) => one.kind !== 'changed');
  agent.edit('a.py');
  agent.test(report(3));
  agent.send('GREEN');
  expect(agent.send('DONE').verdict).toBe(verdict);
});

it('does not forgive an earlier change by passing through a state that writes tests', () => {
  const states = {
    fix: { on: { WRITE: 'write', DONE: 'end' } },
    write: { writes_tests: true, on: { FIX: 'fix' } },
    end: END,
  };
  const agent = observedSession({ initial: 'fix', ...CHECKED, states });
  weaken(agent, 'changed');
  agent.disk.weakened = agent.send('WRITE') && [];
  agent.send('FIX');
  expect(agent.send('DONE').verdict).toBe('pending');
});

it('asks a person when the files could not be seen, instead of getting stuck', () => {
  const agent = working();
  agent.disk.problem = 'big.bin is too large.';
  expect(agent.edit('a.py').notes.join()).toContain('big.bin is too large.');
  agent.test(report(3));
  expect(agent.send('PASS').approval.concerns).toMatchObject([{ kind: 'unobserved' }]);
  agent.send('$withdraw');
  agent.disk.problem = undefined;
  agent.test(report(3));
  expect(agent.send('PASS').verdict).toBe('moved');
});
