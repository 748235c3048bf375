import { expect, it } from 'vitest';
import { logFor, send } from './testing/log.ts';
import { listRunEvents, findCurrentScope, buildTrail } from './trail.ts';

const end = { type: 'final' };
const events = (states, inputs, children = {}) =>
  listRunEvents(logFor({ initial: 'a', states }, inputs, children));

it('waits at a gate until it is decided', () => {
  const states = {
    a: { on: { GO: { target: 'end', requires_approval: true, on_reject: 'b' } } },
    b: {},
    end,
  };
  expect(buildTrail(events(states, [send('GO')]))).toMatchObject({
    current: ['a'],
    waiting: ['a'],
    taken: [],
  });
  expect(
    buildTrail(events(states, [send('GO'), { type: 'decision', approval: 1, decision: 'rejected' }])),
  ).toEqual({
    current: ['b'],
    waiting: [],
    visited: ['a', 'b'],
    taken: [{ from: 'a', to: 'b', event: '$rejected' }],
  });
});

it('waits at a question until it is answered', () => {
  const states = { a: { ask: { question: 'Well?', into: 'reply' }, always: [{ target: 'end' }] }, end };
  expect(buildTrail(events(states, [])).waiting).toEqual(['a']);
  expect(buildTrail(events(states, [{ type: 'answer', answer: 'yes' }])).waiting).toEqual([]);
});

it('lights every branch of a fork, and none after the join', () => {
  const branches = { one: { initial: 'x', terminal: 'z' }, two: { initial: 'y', terminal: 'z' } };
  const on = { DONE: 'z' };
  const states = {
    a: { on: { GO: { fork: { branches, on_complete: 'end' } } } },
    x: { on },
    y: { on },
    z: end,
    end,
  };
  const forked = buildTrail(events(states, [send('GO')]));
  expect(forked.current).toEqual(['x', 'y']);
  expect(forked.taken).toContainEqual({ from: 'a', to: 'y', event: 'GO' });
  expect(buildTrail(events(states, [send('GO'), send('DONE'), send('DONE')])).current).toEqual(['end']);
});

it('keeps an invoked workflow apart from its parent', () => {
  const states = { a: { on: { GO: { invoke: 'child', on_complete: 'end' } } }, end };
  const children = { child: { initial: 'inner', states: { inner: { on: { DONE: 'end' } }, end } } };
  const inside = events(states, [send('GO')], children);
  expect([findCurrentScope(inside), buildTrail(inside).current, buildTrail(inside, 'child').current]).toEqual(
    ['child', ['a'], ['inner']],
  );
  const back = events(states, [send('GO'), send('DONE')], children);
  expect([findCurrentScope(back), buildTrail(back).current, buildTrail(back, 'child').current]).toEqual([
    '',
    ['end'],
    [],
  ]);
});
