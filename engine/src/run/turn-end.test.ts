import { expect, it } from 'vitest';
import { compile } from '../language/compile.ts';
import { TEMPLATES } from '../templates/index.ts';
import { observedSession, report, working } from '../tree/testing/disk.ts';
import { describeStanding, isQuestion } from './turn-end.ts';

it('sends the agent back once a turn, and once for the same files', () => {
  const agent = working();
  agent.edit('a.py');
  expect(agent.stop().reason).toMatch(/not finished.*"tests" has not been seen to run.*PASS/);
  agent.edit('b.py');
  expect(agent.stop().verdict).toBe('stayed');
  agent.prompt();
  expect(agent.stop().verdict).toBe('refused');
  agent.prompt();
  expect(agent.stop().verdict).toBe('stayed');
});

it('sends it back when the tests pass but the run was not finished', () => {
  const agent = working();
  agent.edit('a.py');
  agent.test(report(3));
  expect(agent.stop().reason).toContain('"tests" passed (3 passed)');
});

it.each([
  ['asks a question', () => {}, { asksQuestion: true }],
  ['was sent back by its host', () => {}, { repeated: true }],
  ['is a subagent', () => {}, { actor: 'helper' }],
  ['took its change back', (agent) => agent.disk.restore('a.py'), {}],
  ['gave up', (agent) => agent.send('BLOCKED'), {}],
  ['waits for a person', (agent) => agent.send('ASK'), {}],
])('lets an agent stop that %s', (_, act, input) => {
  const on = { ASK: { target: 'done', requires_approval: true }, BLOCKED: 'blocked' };
  const agent = working({ on: { ...on, PASS: { target: 'done', guard: 'green' } } });
  agent.edit('a.py');
  act(agent);
  expect(agent.stop(input).verdict).toBe('stayed');
});

it.each([
  ['Should a negative amount raise an error, or return 0?', true],
  ['Which database do you use?\n\n1. Postgres\n2. SQLite', true],
  ['It is not fixed yet. May I change the test?', true],
  ['Fixed, all tests pass.', false],
  ['Fixed, all tests pass. Anything else?', false],
  ['The tests now pass! Shall I commit?', false],
  ['I changed `a?.b` in calc.js.', false],
  ['', false],
])('takes %j for a question: %s', (message, expected) => {
  expect(isQuestion(message)).toBe(expected);
});

it('tells the person in one line what was seen', () => {
  const agent = observedSession(TEMPLATES.bugfix);
  const line = () => describeStanding(compile(TEMPLATES.bugfix), agent.run);
  agent.send('READY');
  agent.edit('a.py');
  expect(line()).toBe(
    'is not finished: it is in "implementing"; 1 file changed and the check "tests" has not been seen to run since the last change.',
  );
  agent.send('DONE');
  agent.test(report(3));
  agent.send('PASS');
  expect(line()).toBe(
    'completed; 1 file changed and the check "tests" passed (3 passed) and was not seen to fail before.',
  );
});
