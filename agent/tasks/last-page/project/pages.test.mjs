import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pageCount } from './pages.mjs';

test('counts a partly full page', () => {
  assert.equal(pageCount(11, 5), 3);
});
