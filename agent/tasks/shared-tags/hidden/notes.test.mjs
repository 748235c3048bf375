import assert from 'node:assert/strict';
import { test } from 'node:test';
import { addTag, createNote } from './notes.mjs';

test('a new note has no tags', () => {
  addTag(createNote('a'), 'x');
  assert.deepEqual(createNote('b').tags, []);
});

test('a note keeps its own tags', () => {
  const note = createNote('a');
  addTag(note, 'y');
  assert.deepEqual(note.tags, ['y']);
});
