import { expect, it } from 'vitest';
import { UnsavedWorkStore } from './unsaved-work.ts';

function storage() {
  const items = new Map();
  return {
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, text) => items.set(key, text),
    removeItem: (key) => items.delete(key),
  };
}
const work = (id) => ({ base: { version: 1, definition: {} }, definition: { id } });

it('gives each tab its own work back, and a new tab the latest', () => {
  const [first, second, shared] = [storage(), storage(), storage()];
  new UnsavedWorkStore('w', first, shared).write(work('first'));
  new UnsavedWorkStore('w', second, shared).write(work('second'));
  expect(
    [first, second, storage()].map((tab) => new UnsavedWorkStore('w', tab, shared).read().definition.id),
  ).toEqual(['first', 'second', 'second']);
});

it("does not drop another tab's work on saving", () => {
  const shared = storage();
  const saver = new UnsavedWorkStore('w', storage(), shared);
  saver.write(work('saved'));
  new UnsavedWorkStore('w', storage(), shared).write(work('other'));
  saver.clear();
  expect(new UnsavedWorkStore('w', storage(), shared).read()).toEqual(work('other'));
});
