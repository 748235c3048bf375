import assert from 'node:assert/strict';
import { test } from 'node:test';
import { median } from './stats.mjs';

test('orders by value', () => {
  assert.equal(median([10, 9, 100]), 10);
});
