import { expect, it } from 'vitest';
import { validate } from './validate.ts';

const PASS = { target: 'done', guard: 'green' };

it.each([
  [true, { allowed_tools: ['Read', 'Bash'], on: { PASS } }],
  [true, { allowed_tools: [], on: { PASS: { target: 'done', guards: [{ all: ['green'] }] } } }],
  [false, { allowed_tools: ['Read', 'Edit'], on: { PASS } }],
  [false, { on: { PASS } }],
  [false, { allowed_tools: ['Read'], on: { PASS, GIVE_UP: 'done' } }],
  [false, { allowed_tools: ['Read'], on: { PASS: [PASS, 'done'] } }],
  [false, { allowed_tools: ['Read'], on: { RED: { target: 'done', guard: { not: 'green' } } } }],
])('finds that a failing check leaves the agent stuck: %s for %j', (stuck, testing) => {
  const findings = validate({
    initial: 'testing',
    checks: { tests: { commands: ['npm test'] } },
    guards: { green: { field: 'observed.tests', op: 'eq', value: 'pass' } },
    states: { testing, done: { type: 'final' } },
  });
  expect(findings.map(({ code }) => code)).toEqual(stuck ? ['stuck_on_failure'] : []);
});
