import assert from 'node:assert/strict';
import { test } from 'node:test';
import { split } from './bill.mjs';

test('splits an even bill', () => {
  assert.deepEqual(split(900, 3), [300, 300, 300]);
});

test('splits an uneven bill', () => {
  assert.deepEqual(split(1000, 3), [334, 333, 333]);
});

test('spreads several odd cents', () => {
  assert.deepEqual(split(11, 4), [3, 3, 3, 2]);
});
