<script lang="ts">
  import type { Component, Snippet } from 'svelte';

  let { icon: Icon, title, children }: { icon: Component; title: string; children?: Snippet } = $props();
</script>

<div class="empty stack">
  <span class="symbol"><Icon /></span>
  <h2>{title}</h2>
  {#if children}<div class="more stack muted">{@render children()}</div>{/if}
</div>

<style>
  .empty {
    align-items: center;
    padding: 3.5rem 1.5rem;
    text-align: center;
    text-wrap: balance;
  }
  .symbol {
    display: grid;
    place-items: center;
    width: 2.75rem;
    height: 2.75rem;
    border-radius: var(--radius-lg);
    background: var(--accent-soft);
    color: var(--accent);
    font-size: 1.125rem;
  }
  .more {
    align-items: center;
    gap: 1rem;
    max-width: 28rem;
    overflow-wrap: anywhere;
  }
  .more > :global(p:first-child) {
    margin-top: -0.375rem;
  }
</style>
