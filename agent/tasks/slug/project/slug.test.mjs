import assert from 'node:assert/strict';
import { test } from 'node:test';
import { slug } from './slug.mjs';

test('joins all the words', () => {
  assert.equal(slug('One Two Three'), 'one-two-three');
});
