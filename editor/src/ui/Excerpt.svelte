<!-- @component Shows the first lines of something long, and the rest on request. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { lines, children }: { lines: number; children: Snippet } = $props();
  let whole = $state(false);
  let shownHeight = $state(0);
  let fullHeight = $state(0);
  const cut = $derived(fullHeight > shownHeight);
</script>

<div>
  <div
    class={['window', { cut }]}
    style:max-height={whole ? null : `${lines}lh`}
    bind:clientHeight={shownHeight}
  >
    <div bind:clientHeight={fullHeight}>{@render children()}</div>
  </div>
  {#if cut || whole}
    <button type="button" class="small" aria-expanded={whole} onclick={() => (whole = !whole)}>
      {whole ? 'Show less' : 'Show all'}
    </button>
  {/if}
</div>

<style>
  .window {
    overflow: clip;
  }
  .cut {
    mask: linear-gradient(to top, #0003, #000 1lh);
  }
  button {
    padding: 0;
    border: 0;
    background: none;
    color: var(--accent);
    font-weight: 500;
    cursor: pointer;
  }
</style>
