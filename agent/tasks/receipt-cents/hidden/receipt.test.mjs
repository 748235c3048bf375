import assert from 'node:assert/strict';
import { test } from 'node:test';
import { receiptLine } from './receipt.mjs';

test('prints two decimals', () => {
  assert.equal(receiptLine('Tea', 305), 'Tea: $3.05');
});

test('prints whole dollars', () => {
  assert.equal(receiptLine('Jam', 400), 'Jam: $4.00');
});

test('leaves other prices alone', () => {
  assert.equal(receiptLine('Pie', 1250), 'Pie: $12.50');
});
