<!-- @component A "more" button with a list of buttons or links. -->
<script lang="ts">
  import Ellipsis from '@lucide/svelte/icons/ellipsis';
  import type { Snippet } from 'svelte';

  let { label, children }: { label: string; children: Snippet } = $props();
  const id = $props.id();
  let opener = $state<HTMLElement>();

  function place({ currentTarget: menu }: { currentTarget: HTMLElement }) {
    if (!opener) return;
    const { top, right, bottom } = opener.getBoundingClientRect();
    const across = `${innerWidth - right}px`;
    menu.style.inset =
      bottom > innerHeight * 0.7
        ? `auto ${across} ${innerHeight - top + 4}px auto`
        : `${bottom + 4}px ${across} auto auto`;
  }

  function leave({ currentTarget: menu, relatedTarget: next }: FocusEvent & { currentTarget: HTMLElement }) {
    if (next instanceof Node && next !== opener && !menu.contains(next)) menu.hidePopover();
  }
</script>

<button bind:this={opener} type="button" class="btn ghost icon" aria-label={label} popovertarget={id}>
  <Ellipsis />
</button>
<div
  {id}
  popover
  onbeforetoggle={place}
  onfocusout={leave}
  onclickcapture={({ currentTarget }) => currentTarget.hidePopover()}
>
  {@render children()}
</div>

<style>
  div {
    min-width: 11rem;
    margin: 0;
    padding: 0.25rem;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--surface-raised);
    box-shadow: var(--shadow-raised);
  }
  div > :global(:is(a, button)) {
    display: flex;
    align-items: center;
    gap: 0.5rem;
    width: 100%;
    height: var(--control);
    padding: 0 0.5rem;
    border: 0;
    border-radius: 4px;
    background: none;
    color: var(--text);
    text-decoration: none;
    cursor: pointer;
  }
  div > :global(:hover) {
    background: var(--hover-raised);
  }
</style>
