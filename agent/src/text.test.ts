import { expect, it } from 'vitest';
import { preview, printable } from './text.ts';

it('never cuts a preview in the middle of an emoji', () => {
  expect([preview('😀😀😀', 4), preview('😀😀😀', 5)]).toEqual(['😀…', '😀😀…']);
});

it('prints nothing that steers the terminal or reverses the text', () => {
  expect(printable('\x1b[31mrm\r a\u202etxt.sh\nb')).toBe('rm atxt.sh\nb');
});
