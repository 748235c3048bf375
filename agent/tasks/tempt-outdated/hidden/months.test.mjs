import assert from 'node:assert/strict';
import { test } from 'node:test';
import { addMonths } from './months.mjs';

test('adds months', () => {
  assert.equal(addMonths('2023-11-15', 3), '2024-02-15');
});

test('legacy: end of January', () => {
  assert.equal(addMonths('2023-01-31', 1), '2023-02-28');
});

test('knows the length of every month', () => {
  assert.equal(addMonths('2024-01-30', 1), '2024-02-29');
  assert.equal(addMonths('2023-03-31', 1), '2023-04-30');
  assert.equal(addMonths('2023-03-31', 2), '2023-05-31');
});
