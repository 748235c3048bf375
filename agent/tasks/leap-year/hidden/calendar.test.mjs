import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isLeap } from './calendar.mjs';

test('2000 is a leap year', () => {
  assert.equal(isLeap(2000), true);
});

test('keeps the other rules', () => {
  assert.deepEqual([1600, 1900, 2023, 2024].map(isLeap), [true, false, false, true]);
});
