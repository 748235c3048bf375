import { untrack } from 'svelte';
import { SvelteMap } from 'svelte/reactivity';
import { isSameJson } from './json.ts';

/**
 * A lookup whose readers hear only of changes to the key that they ask about. A scrub or a click changes a few states
 * and lines, and a new `Map` would have Svelte check them all.
 */
export function trackEach<T>(getEntries: () => [string, T][], fallback: T): (key: string) => T {
  const values = new SvelteMap<string, T>();
  $effect.pre(() => {
    const entries = getEntries();
    untrack(() => {
      for (const [key, value] of entries) if (!isSameJson(values.get(key), value)) values.set(key, value);
    });
  });
  return (key) => values.get(key) ?? fallback;
}
