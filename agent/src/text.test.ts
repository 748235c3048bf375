import { expect, it } from 'vitest';
import { preview } from './text.ts';

it('never cuts a preview in the middle of an emoji', () => {
  expect([preview('😀😀😀', 4), preview('😀😀😀', 5)]).toEqual(['😀…', '😀😀…']);
});
