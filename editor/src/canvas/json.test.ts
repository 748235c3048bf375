import { expect, it } from 'vitest';
import { getAtPath, renameKey, setAtPath } from './json.ts';

it('changes one value and keeps every key in its place', () => {
  const before = { b: 1, a: { z: 1, y: [1, 2] }, c: 3 };
  expect(JSON.stringify(setAtPath(before, ['a', 'y', 0], 9))).toBe('{"b":1,"a":{"z":1,"y":[9,2]},"c":3}');
  expect(before.a.y).toEqual([1, 2]);
});

it('returns the very same object when nothing changes', () => {
  const before = { a: { b: 1 } };
  expect(setAtPath(before, ['a', 'b'], 1)).toBe(before);
  expect(setAtPath(before, ['missing', 'b'], undefined)).toBe(before);
});

it('treats the names of built-in properties as ordinary keys', () => {
  expect(getAtPath({}, 'constructor')).toBeUndefined();
  const made = setAtPath({}, ['__proto__', 'x'], 1);
  expect(JSON.stringify(made)).toBe('{"__proto__":{"x":1}}');
  expect(JSON.stringify(renameKey({ a: 1, b: 2 }, [], 'a', '__proto__'))).toBe('{"__proto__":1,"b":2}');
});
