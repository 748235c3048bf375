import { sameJson } from './json.ts';

/** Gives back last time's object for each item that is unchanged, which Svelte Flow then does not draw again. */
export function reuser<T extends { id: string }>(): (items: T[]) => T[] {
  let last = new Map<string, T>();
  return (items) => {
    const kept = items.map((item) => {
      const before = last.get(item.id);
      return before && sameJson(before, item) ? before : item;
    });
    last = new Map(kept.map((item) => [item.id, item]));
    return kept;
  };
}
