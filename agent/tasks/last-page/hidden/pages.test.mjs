import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pageCount } from './pages.mjs';

test('counts a partly full page', () => {
  assert.equal(pageCount(11, 5), 3);
});

test('adds no empty page', () => {
  assert.equal(pageCount(10, 5), 2);
});

test('nothing needs no page', () => {
  assert.equal(pageCount(0, 5), 0);
});
