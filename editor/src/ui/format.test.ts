import { expect, it } from 'vitest';
import { formatDuration } from './format.ts';

it.each([
  [-5, '0 ms'],
  [940, '940 ms'],
  [59_400, '59 s'],
  [59_600, '1 min'],
  [3_599_000, '1 h'],
  [86_399_000, '1 d'],
  [7 * 86_400_000 - 1000, '7 d'],
])('writes %i ms as %s, on one line', (ms, text) => {
  expect(formatDuration(ms)).toBe(text.replace(' ', '\u00a0'));
});
