import { expect, it } from 'vitest';
import { truncate, stripControlCharacters } from './text.ts';

it('never cuts a preview in the middle of an emoji', () => {
  expect([truncate('😀😀😀', 4), truncate('😀😀😀', 5)]).toEqual(['😀…', '😀😀…']);
});

it('prints nothing that steers the terminal or reverses the text', () => {
  expect(stripControlCharacters('\x1b[31mrm\r a\u202etxt.sh\nb')).toBe('rm atxt.sh\nb');
});
