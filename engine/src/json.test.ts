import fc from 'fast-check';
import { expect, it } from 'vitest';
import { toJson } from './json.ts';
import { LIMITS } from './limits.ts';
import { isContextTooLarge } from './rules/fields.ts';

it('writes every code unit as JSON.stringify does, so that stored hashes still match', () => {
  const texts = Array.from({ length: 0x10000 }, (_, unit) => `a${String.fromCharCode(unit)}`);
  expect(texts.filter((text) => toJson(text) !== JSON.stringify(text))).toEqual([]);
  fc.assert(fc.property(fc.jsonValue(), (value) => toJson(value) === JSON.stringify(value)));
});

it.each(['a', 'é', '€', '\u0001', '"'])('finds the exact limit of a context that is full of %j', (unit) => {
  const bytesEach = Buffer.byteLength(JSON.stringify(unit)) - 2;
  const fitting = Math.floor((LIMITS.contextBytes - '{"a":""}'.length) / bytesEach);
  expect(isContextTooLarge({ a: unit.repeat(fitting) })).toBe(false);
  expect(isContextTooLarge({ a: unit.repeat(fitting + 1) })).toBe(true);
});
