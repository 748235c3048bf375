import { sameJson } from './json.ts';

/** Gives back last time's object for each item that is unchanged, which is then not drawn again. */
export function reuser<T>(idOf: (item: T) => string): (items: T[]) => T[] {
  let last = new Map<string, T>();
  return (items) => {
    const kept = items.map((item) => {
      const before = last.get(idOf(item));
      return before && sameJson(before, item) ? before : item;
    });
    last = new Map(kept.map((item) => [idOf(item), item]));
    return kept;
  };
}
