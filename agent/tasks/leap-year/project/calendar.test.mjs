import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isLeap } from './calendar.mjs';

test('2000 is a leap year', () => {
  assert.equal(isLeap(2000), true);
});
