/** Returns the previous call's object for each unchanged item, so that Svelte does not render that item again. */
export function createItemReuser<T>(): (items: T[]) => T[] {
  let last = new Map<string, T>();
  return (items) => {
    const before = last;
    last = new Map();
    return items.map((item) => {
      const text = JSON.stringify(item);
      const kept = before.get(text) ?? item;
      last.set(text, kept);
      return kept;
    });
  };
}
