import { expect, it } from 'vitest';
import { begin, record, redo, undo } from './history.ts';

it('undoes and redoes, and stops at either end', () => {
  const history = record(record(begin('a'), 'b'), 'c');
  expect(
    [undo(history), undo(undo(undo(history))), redo(redo(undo(history)))].map(({ present }) => present),
  ).toEqual(['b', 'a', 'c']);
});

it('forgets what was undone once something else is changed', () => {
  expect(redo(record(undo(record(begin('a'), 'b')), 'c')).present).toBe('c');
});

it('undoes a run of typing in one field at once', () => {
  const typed = record(record(begin(''), 'h', 'name'), 'hi', 'name');
  expect(undo(typed).present).toBe('');
  expect(undo(record(typed, 'hi!', 'other')).present).toBe('hi');
});
