import { expect, it } from 'vitest';
import { findContextEdits } from './edits.ts';

it('sends only the fields that the reviewer changed', () => {
  expect(findContextEdits({ a: [1], b: 2 }, '{"a": [1], "b": 3, "constructor": 4}')).toEqual({
    b: 3,
    constructor: 4,
  });
  expect(findContextEdits({ a: [1] }, '{ "a": [ 1 ] }')).toBeUndefined();
});

it.each([
  ['{}', 'Set "a" to null'],
  ['[1]', 'must be a JSON object'],
  ['{a: 1}', 'not valid JSON'],
])('refuses %s rather than approve something else', (text, message) => {
  expect(() => findContextEdits({ a: 1 }, text)).toThrow(message);
});
