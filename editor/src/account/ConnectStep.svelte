<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import type { Snippet } from 'svelte';

  interface Props {
    number: number;
    title: string;
    done: boolean;
    reached: boolean;
    children: Snippet;
  }
  let { number, title, done, reached, children }: Props = $props();
</script>

<li data-tone={done ? 'success' : reached ? 'accent' : 'neutral'}>
  <span class="disc">
    {#if done}<Check /><span class="visually-hidden">Done:</span>{:else}{number}{/if}
  </span>
  <div class="stack grow">
    <h2 class={{ muted: !reached }}>{title}</h2>
    {#if reached}{@render children()}{/if}
  </div>
</li>

<style>
  li {
    display: flex;
    gap: 1rem;
    padding: 1.25rem;
  }
  li:not(:first-child) {
    border-top: 1px solid var(--border);
  }
  .disc {
    font-weight: 600;
  }
  h2 {
    margin-top: 0.15rem;
  }
</style>
