import { expect, it } from 'vitest';
import { markChangedWords } from './words.ts';

const long = (word) =>
  `  "instructions": "Read the ticket, then ${word} the tests before you change anything."`;
const marked = (lines) =>
  markChangedWords(lines).map((parts) => parts.flatMap(({ text, changed }) => (changed ? text : [])));

it('marks the words that changed in long lines, and keeps all their text', () => {
  const lines = [' {', `-${long('run')}`, `-${long('read')}`, `+${long('skip')}`, `+${long('write')}`];
  expect(marked(lines)).toEqual([[], ['run'], ['read'], ['skip'], ['write']]);
  expect(markChangedWords(lines).map((parts) => parts.map(({ text }) => text).join(''))).toEqual(lines);
});

it('marks nothing in a short line, in one with no counterpart, or in one that was rewritten', () => {
  expect(marked(['-"Read"', '+"Edit"', ' ]', `+${long('run')}`]).flat()).toEqual([]);
  expect(marked([`-${'old '.repeat(200)}`, `+${'new '.repeat(200)}`]).flat()).toEqual([]);
});
