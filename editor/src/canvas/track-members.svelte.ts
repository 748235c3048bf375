import { untrack } from 'svelte';
import { SvelteMap } from 'svelte/reactivity';

export type Members = Pick<ReadonlySet<string>, 'has'>;

/**
 * A set whose readers hear only of the key that they ask about. A scrub changes a few states and lines at each frame,
 * and a new `Set` would have Svelte check them all.
 */
export function trackMembers(getKeys: () => string[], getMembers: () => Iterable<string>): Members {
  // Unlike a SvelteSet, a map can follow a key that is not a member.
  const flags = new SvelteMap<string, boolean>();
  $effect.pre(() => {
    // eslint-disable-next-line svelte/prefer-svelte-reactivity -- it is only read here
    const [keys, members] = [getKeys(), new Set(getMembers())];
    untrack(() => keys.forEach((key) => flags.set(key, members.has(key))));
  });
  return { has: (key) => flags.get(key) ?? false };
}
