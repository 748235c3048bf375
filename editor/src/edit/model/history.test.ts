import { expect, it } from 'vitest';
import { createHistory, recordChange, redoChange, undoChange } from './history.ts';

it('undoes and redoes, and stops at either end', () => {
  const history = recordChange(recordChange(createHistory('a'), 'b'), 'c');
  expect(
    [
      undoChange(history),
      undoChange(undoChange(undoChange(history))),
      redoChange(redoChange(undoChange(history))),
    ].map(({ present }) => present),
  ).toEqual(['b', 'a', 'c']);
});

it('forgets what was undone once something else is changed', () => {
  expect(redoChange(recordChange(undoChange(recordChange(createHistory('a'), 'b')), 'c')).present).toBe('c');
});

it('undoes a run of typing in one field at once', () => {
  const typed = recordChange(recordChange(createHistory(''), 'h', 'name'), 'hi', 'name');
  expect(undoChange(typed).present).toBe('');
  expect(undoChange(recordChange(typed, 'hi!', 'other')).present).toBe('hi');
});
