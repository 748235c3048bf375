import { expect, it } from 'vitest';
import { readPatchLines } from './patch-lines.ts';

const read = (patch: string) =>
  readPatchLines(patch).map(({ sign, number, parts }) => [
    sign,
    number,
    parts.map(({ text }) => text).join(''),
  ]);

it('numbers a removed line in the old file, and the others in the new one', () => {
  expect(read('@@ -4,2 +7,2 @@\n a\n-b\n+c\n d').slice(1)).toEqual([
    [' ', 7, 'a'],
    ['-', 5, 'b'],
    ['+', 8, 'c'],
    [' ', 9, 'd'],
  ]);
});

it('spells out characters that would hide or reorder code', () => {
  expect(read('@@ -1,0 +1,1 @@\n+\ta\u202eb')[1]).toEqual(['+', 1, '\ta‹U+202E›b']);
});
