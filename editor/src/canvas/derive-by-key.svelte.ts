import { untrack } from 'svelte';

/**
 * Follows `read`, but changes only when the value's `keyOf` does. A `$derived` would not do: each change of its
 * sources makes Svelte check everything that depends on it, which in a large graph takes longer than a frame.
 */
export function deriveByKey<T>(
  read: () => T,
  getKey: (value: T) => string = JSON.stringify,
): { readonly current: T } {
  let current = $state.raw(untrack(read));
  let key = untrack(() => getKey(current));

  $effect.pre(() => {
    const value = read();
    const next = getKey(value);
    if (next !== key) current = value;
    key = next;
  });

  return {
    get current() {
      return current;
    },
  };
}
