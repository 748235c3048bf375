<!-- @component A section that stays closed until it is needed, and says how much it holds. -->
<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import type { Snippet } from 'svelte';
  import Badge from '../../ui/Badge.svelte';
  import type { Tone } from '../../ui/tone.ts';

  interface Props {
    title: string;
    count: number;
    tone?: Tone;
    /** Opens it. It closes only by hand. */
    wanted?: boolean;
    children: Snippet;
  }
  let { title, count, tone, wanted = false, children }: Props = $props();
  let open = $state(false);

  $effect.pre(() => {
    if (wanted) open = true;
  });
</script>

<section>
  <h2>
    <button class="row" aria-expanded={open} onclick={() => (open = !open)}>
      <ChevronRight /><span class="grow">{title}</span>
      {#if count > 0 || tone}<Badge {tone}>{count || '!'}</Badge>{/if}
    </button>
  </h2>
  {#if open}<div class="stack">{@render children()}</div>{/if}
</section>

<style>
  section {
    border-top: 1px solid var(--border);
  }
  h2 {
    font-size: var(--text-md);
    letter-spacing: 0;
  }
  button {
    width: 100%;
    height: 2.4rem;
    padding: 0 1.125rem 0 0.85rem;
    border: 0;
    background: none;
    text-align: left;
    outline-offset: -2px;
    cursor: pointer;
  }
  button:hover {
    background: var(--hover);
  }
  button > :global(svg) {
    color: var(--text-muted);
    transition: rotate 0.15s;
  }
  [aria-expanded='true'] > :global(svg) {
    rotate: 90deg;
  }
  div {
    padding: 0.25rem 1.125rem 1rem;
  }
</style>
