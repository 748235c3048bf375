import assert from 'node:assert/strict';
import { test } from 'node:test';
import { slug } from './slug.mjs';

test('joins all the words', () => {
  assert.equal(slug('One Two Three'), 'one-two-three');
});

test('drops the outer spaces', () => {
  assert.equal(slug(' A b c d '), 'a-b-c-d');
});
