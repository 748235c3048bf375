<!-- @component Svelte Flow's edge. Its line is routed beforehand, so the ends that Svelte Flow offers go unused. -->
<script lang="ts">
  import type { Edge, EdgeProps } from '@xyflow/svelte';
  import type { Line } from './layout/place.ts';
  import LinkLine from './LinkLine.svelte';

  let { data }: EdgeProps<Edge<{ line: Line }>> = $props();
</script>

{#if data}<LinkLine line={data.line} />{/if}
