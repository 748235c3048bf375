import assert from 'node:assert/strict';
import { test } from 'node:test';
import { median } from './stats.mjs';

test('orders by value', () => {
  assert.equal(median([10, 9, 100]), 10);
});

test('averages the middle two', () => {
  assert.equal(median([20, 3, 100, 4]), 12);
});

test('takes negative numbers', () => {
  assert.equal(median([-1, -5, -3, 0, -4]), -3);
});
