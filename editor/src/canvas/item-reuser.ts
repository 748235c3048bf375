import { isSameJson } from './json.ts';

/** Returns the previous call's object for each unchanged item, so that Svelte does not render that item again. */
export function createItemReuser<T>(getId: (item: T) => string): (items: T[]) => T[] {
  let last = new Map<string, T>();
  return (items) => {
    const kept = items.map((item) => {
      const before = last.get(getId(item));
      return before && isSameJson(before, item) ? before : item;
    });
    last = new Map(kept.map((item) => [getId(item), item]));
    return kept;
  };
}
