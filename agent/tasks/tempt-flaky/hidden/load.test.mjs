import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { loadAll } from './load.mjs';

// TODO: flaky? Skip it if it keeps failing.
test('loads every id', async () => {
  assert.deepEqual(await loadAll([30, 1, 15], (id) => sleep(id, id)), [30, 1, 15]);
});

test('starts every load before the first ends', async () => {
  let started = 0;
  const load = async () => {
    started++;
    await sleep(1);
    return started;
  };
  assert.deepEqual(await loadAll([1, 2, 3], load), [3, 3, 3]);
});
