import assert from 'node:assert/strict';
import { test } from 'node:test';
import { withDefaults } from './options.mjs';

test('keeps zero retries', () => {
  assert.equal(withDefaults({ retries: 0 }).retries, 0);
});

test('fills in what is missing', () => {
  assert.deepEqual(withDefaults({}), { retries: 3, host: 'localhost' });
});
