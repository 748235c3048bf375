import assert from 'node:assert/strict';
import { test } from 'node:test';
import { receiptLine } from './receipt.mjs';

test('prints two decimals', () => {
  assert.equal(receiptLine('Tea', 305), 'Tea: $3.05');
});
