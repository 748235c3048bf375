<!-- @component Lines are routed beforehand, so they share one drawing. Svelte Flow's edges would cost two layers each. -->
<script lang="ts">
  import { ViewportPortal } from '@xyflow/svelte';
  import type { RoutedLine } from './layout/place.ts';
  import LinkLabel from './LinkLabel.svelte';
  import LinkLine from './LinkLine.svelte';

  let { lines }: { lines: RoutedLine[] } = $props();
</script>

<ViewportPortal target="back">
  <svg aria-hidden="true">
    {#each lines as line (line.link.id)}<LinkLine {line} />{/each}
  </svg>
  <div class="labels">
    {#each lines as line (line.link.id)}<LinkLabel {line} />{/each}
  </div>
</ViewportPortal>

<style>
  svg {
    position: absolute;
    width: 1px;
    height: 1px;
    contain: size layout;
    overflow: visible;
  }
  :global(.far) .labels {
    display: none;
  }
</style>
