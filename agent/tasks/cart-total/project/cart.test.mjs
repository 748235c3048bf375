import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from './cart.mjs';

test('charges for every unit', () => {
  assert.equal(total([{ price: 3, quantity: 2 }]), 6);
});
