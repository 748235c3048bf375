import assert from 'node:assert/strict';
import { test } from 'node:test';
import { indexOf } from './search.mjs';

test('finds the last value', () => {
  assert.equal(indexOf([1, 3, 5], 5), 2);
});
