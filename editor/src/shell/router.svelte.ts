import { rememberScroll } from './scroll.ts';

let href = $state(location.href);
const url = $derived(new URL(href));

export const route = {
  get path(): string {
    return url.pathname;
  },
  get hash(): string {
    return url.hash.slice(1);
  },
  query: (name: string): string | undefined => url.searchParams.get(name) ?? undefined,
};

export function navigate(to: string, { replace = false } = {}): void {
  if (!replace) rememberScroll();
  history[replace ? 'replaceState' : 'pushState'](null, '', to);
  href = location.href;
}

/** Keeps a filter in the address, so that it can be shared and survives a reload. */
export function setQuery(name: string, value: string): void {
  // eslint-disable-next-line svelte/prefer-svelte-reactivity -- it only builds the next address
  const next = new URL(href);
  if (value) next.searchParams.set(name, value);
  else next.searchParams.delete(name);
  navigate(next.href, { replace: true });
}

/** A filter in the address, in the shape that `bind:value` takes. */
export const bindQuery = (name: string): { value: string } => ({
  get value() {
    return route.query(name) ?? '';
  },
  set value(text) {
    setQuery(name, text);
  },
});

export function followHistory(): void {
  href = location.href;
}

/** Lets plain links move between pages without a reload. */
export function followLink(event: MouseEvent): void {
  const link = event.target instanceof Element ? event.target.closest('a') : null;
  const modified = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
  if (!link || modified || event.defaultPrevented || link.target || link.hasAttribute('download')) return;
  if (link.origin !== location.origin || link.hash || link.pathname.startsWith('/api/')) return;
  event.preventDefault();
  navigate(link.href, { replace: link.href === location.href });
}
