import assert from 'node:assert/strict';
import { test } from 'node:test';
import { addTag, createNote } from './notes.mjs';

test('a new note has no tags', () => {
  addTag(createNote('a'), 'x');
  assert.deepEqual(createNote('b').tags, []);
});
