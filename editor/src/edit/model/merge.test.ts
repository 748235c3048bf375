import { expect, it } from 'vitest';
import { mergeDefinitions } from './merge.ts';

const base = { states: { a: { model: 'x', allowed_tools: ['Read'] }, b: {} } };

it("keeps both people's changes to different keys, removals included", () => {
  const mine = { states: { a: { model: 'y', allowed_tools: ['Read'] }, b: {}, c: {} } };
  const theirs = { states: { a: { model: 'x', allowed_tools: [] } } };
  expect(mergeDefinitions(base, mine, theirs)).toEqual({
    merged: { states: { a: { model: 'y', allowed_tools: [] }, c: {} } },
    clashes: [],
  });
});

it('keeps mine where both changed one value, and says where', () => {
  const withModel = (model) => ({ states: { ...base.states, a: { ...base.states.a, model } } });
  expect(mergeDefinitions(base, withModel('mine'), withModel('theirs'))).toEqual({
    merged: withModel('mine'),
    clashes: [['states', 'a', 'model']],
  });
});

it('counts changing what the other removed as a clash', () => {
  const mine = { states: { ...base.states, b: { model: 'z' } } };
  expect(mergeDefinitions(base, mine, { states: { a: base.states.a } })).toEqual({
    merged: mine,
    clashes: [['states', 'b']],
  });
});
