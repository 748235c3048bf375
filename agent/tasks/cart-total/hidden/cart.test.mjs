import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from './cart.mjs';

test('charges for every unit', () => {
  assert.equal(total([{ price: 3, quantity: 2 }]), 6);
});

test('adds up the lines', () => {
  assert.equal(
    total([
      { price: 5, quantity: 3 },
      { price: 9, quantity: 0 },
    ]),
    15,
  );
});

test('an empty cart is free', () => {
  assert.equal(total([]), 0);
});
