import assert from 'node:assert/strict';
import { test } from 'node:test';
import { indexOf } from './search.mjs';

test('finds the last value', () => {
  assert.equal(indexOf([1, 3, 5], 5), 2);
});

test('finds every value', () => {
  const list = [2, 4, 6, 8, 10, 12];
  assert.deepEqual(
    list.map((value) => indexOf(list, value)),
    [0, 1, 2, 3, 4, 5],
  );
});

test('says when a value is missing', () => {
  assert.equal(indexOf([1, 3, 5], 4), -1);
});
