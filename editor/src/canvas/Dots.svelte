<!-- @component The dots behind the graph. Svelte Flow's are an SVG pattern, which is laid out again at each move. -->
<script lang="ts">
  import { useSvelteFlowStore } from '@xyflow/svelte';
  import { GRID } from './layout/geometry.ts';

  const store = useSvelteFlowStore();
  const { x, y, zoom } = $derived(store.viewport);
  const gap = $derived(2 * GRID * zoom);
</script>

<div
  style:background-position="{x - gap / 2}px {y - gap / 2}px"
  style:background-size="{gap}px {gap}px"
></div>

<style>
  div {
    position: absolute;
    inset: 0;
    background-image: radial-gradient(closest-side, var(--border-strong) 4%, transparent 10%);
  }
  :global(.far) div {
    display: none;
  }
</style>
