export interface StableListRow<T> {
  id: string;
  item: T;
  /** The latest list no longer has it. */
  gone: boolean;
}

/**
 * For a live list whose rows act on one click. The returned function takes each new reading, and gives every item
 * seen so far in the order of first sight. No row then ever moves under a pointer.
 */
export function createPlaceKeeper<T>(getId: (item: T) => string): (items: T[]) => StableListRow<T>[] {
  const seen = new Map<string, T>();
  return (items) => {
    const present = new Set(items.map(getId));
    for (const item of items) seen.set(getId(item), item);
    return [...seen].map(([id, item]) => ({ id, item, gone: !present.has(id) }));
  };
}
