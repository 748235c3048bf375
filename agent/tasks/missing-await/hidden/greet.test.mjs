import assert from 'node:assert/strict';
import { test } from 'node:test';
import { greet } from './greet.mjs';

test('greets by name', async () => {
  assert.equal(await greet(1, async () => ({ name: 'Ada' })), 'Hello, Ada');
});

test('loads the right user', async () => {
  assert.equal(await greet(7, async (id) => ({ name: `user ${id}` })), 'Hello, user 7');
});
