import { describe, expect, it } from 'vitest';
import { describePath } from '../analysis/path.ts';
import { validate } from './validate.ts';

const final = { type: 'final' };
const reading = (on, more = {}) => ({ allowed_tools: ['Read'], on, ...more });
const editing = (on) => ({ allowed_tools: ['Edit'], on });
const gate = (target, more = {}) => ({ target, requires_approval: true, ...more });
const passed = { field: 'observed.tests', op: 'eq', value: 'pass' };
const tested = (target, guard: unknown = passed) => ({ target, guard });
const fork = (join, ...initials) => ({
  fork: {
    branches: Object.fromEntries(initials.map((initial) => [initial, { initial, terminal: 'z' }])),
    join,
    on_complete: 'ship',
  },
});

const APPROVED = { tool: 'mcp__shop__refund', only_after: { approval: 'OK' } };
const TESTED = { command: 'git push', only_after: { check: 'tests' } };
const ship = { allowed_tools: ['Bash', 'mcp__shop__*'], allowed_commands: ['git push'], on: { END: 'z' } };

/** The path that breaks the assertion, the code of another error, or "proved". */
function verdict(assertion, states, top = {}, children = {}) {
  const checks = { tests: { commands: ['pytest'] } };
  const definition = {
    initial: 'a',
    states: { ship, z: final, ...states },
    checks,
    assertions: [assertion],
    ...top,
  };
  const error = validate(definition, { children, missingChild: 'error' }).find(
    ({ severity }) => severity === 'error',
  );
  return error ? (error.trace ? describePath(error.trace) : error.code) : 'proved';
}

describe('an approval', () => {
  it.each([
    ['proved', { a: reading({ OK: gate('ship') }, { safe_next: 'ship' }) }],
    ['a -SKIP-> ship', { a: reading({ OK: gate('ship'), SKIP: 'ship' }) }],
    ['a -OTHER-> ship', { a: reading({ OK: gate('z'), OTHER: gate('ship') }) }],
    ['a -OK rejected-> ship', { a: reading({ OK: gate('z', { on_reject: 'ship' }) }) }],
    ['a -safe_next-> ship', { a: reading({ OK: gate('z') }, { safe_next: 'ship' }) }],
    [
      'a -GO, then on_max_visits-> ship',
      { a: reading({ GO: 'b' }), b: reading({ AGAIN: 'b' }, { max_visits: 1, on_max_visits: 'ship' }) },
    ],
    [
      'proved',
      { a: reading({ GO: fork('all', 'b', 'c') }), b: reading({ OK: gate('z') }), c: reading({ GO: 'z' }) },
    ],
    [
      'a -GO-> c -GO-> z -on_complete-> ship',
      { a: reading({ GO: fork('any', 'b', 'c') }), b: reading({ OK: gate('z') }), c: reading({ GO: 'z' }) },
    ],
  ])('%s', (expected, states) => {
    expect(verdict(APPROVED, states)).toBe(expected);
  });

  it('can be bypassed by an interrupt, once something can be edited', () => {
    const top = { interrupts: { sql: { trigger: { file_pattern: '*.sql' }, target: 'ship' } } };
    expect(verdict(APPROVED, { a: editing({ OK: gate('ship') }) }, top)).toBe('a -interrupt sql-> ship');
    expect(verdict(APPROVED, { a: reading({ OK: gate('ship') }) }, top)).toBe('proved');
  });

  it('is followed into and out of invoked workflows', () => {
    const states = { a: reading({ GO: { invoke: 'kid', on_complete: 'ship' } }) };
    const kid = (k) => ({ kid: { initial: 'k', states: { k, z: final } } });
    expect(verdict(APPROVED, states, {}, kid(reading({ OK: gate('z') })))).toBe('proved');
    expect(verdict(APPROVED, states, {}, kid({ on: { OK: gate('z') } }))).toBe('a -GO-> kid/k');
    expect(verdict(APPROVED, states)).toBe('missing_child');
  });
});

describe('a check', () => {
  it.each([
    ['proved', { a: editing({ GO: tested('b') }), b: reading({ GO: 'ship' }) }],
    ['a -GO-> b -GO-> ship', { a: reading({ GO: tested('b') }), b: editing({ GO: 'ship' }) }],
    ['a -GO-> ship', { a: reading({ GO: tested('ship', { not: { ...passed, value: 'fail' } }) }) }],
    ['a -GO-> ship', { a: reading({ GO: tested('ship', { any: [passed, { field: 'n', op: 'exists' }] }) }) }],
    [
      'a -GO-> ship',
      {
        a: reading({ GO: tested('ship') }),
        ship: { ...ship, allowed_commands: ['git push', 'npm run build'] },
      },
    ],
    [
      'proved',
      { a: reading({ GO: 'b' }), b: { always: [tested('a', { not: passed }), { target: 'ship' }] } },
    ],
    [
      'proved',
      { a: reading({ GO: fork('all', 'b', 'c') }), b: reading({ GO: tested('z') }), c: reading({ GO: 'z' }) },
    ],
    [
      'a -GO-> b -GO-> z & c -GO-> z -on_complete-> ship',
      { a: reading({ GO: fork('all', 'b', 'c') }), b: reading({ GO: tested('z') }), c: editing({ GO: 'z' }) },
    ],
  ])('%s', (expected, states) => {
    expect(verdict(TESTED, states)).toBe(expected);
  });

  it('does not count a dry run in a reading state as running the command', () => {
    const states = {
      a: reading({ GO: tested('ship') }),
      ship: { ...ship, allowed_commands: ['make deploy'] },
    };
    expect(verdict({ ...TESTED, command: 'make deploy' }, states)).toBe('proved');
  });
});

it('proves that one state comes before another', () => {
  const assertion = { state: 'z', only_after: { state: 'review' } };
  const review = reading({ GO: 'z', BACK: 'a' }, { max_visits: 2, on_max_visits: 'z' });
  expect(verdict(assertion, { a: reading({ GO: 'review' }), review })).toBe('proved');
  expect(verdict(assertion, { a: reading({ GO: 'review', SKIP: 'z' }), review })).toBe('a -SKIP-> z');
});

it.each([
  ['bad_assertion', APPROVED, { meta: { debug: true } }],
  ['bad_assertion', APPROVED, { meta: { mode: 'observe' } }],
  ['bad_assertion', { ...APPROVED, tool: 'mcp__*' }, {}],
  ['bad_assertion', { ...APPROVED, only_after: {} }, {}],
  ['unknown_check', { ...TESTED, only_after: { check: 'lint' } }, {}],
  ['unknown_state', { ...APPROVED, state: 'nowhere' }, {}],
])('refuses an assertion that cannot mean anything: %s', (code, assertion, top) => {
  expect(verdict(assertion, { a: reading({ OK: gate('ship') }) }, top)).toBe(code);
});

it('gives an error, and no proof, when the search grows too large', () => {
  const states = Object.fromEntries(Array.from({ length: 900 }, (_, n) => [`s${n}`, final]));
  const top = { assertions: Array.from({ length: 600 }, () => APPROVED) };
  expect(verdict(APPROVED, { a: reading({ OK: gate('ship') }), ...states }, top)).toBe('unproved_assertion');
});
