<script lang="ts">
  import { formatArrowPath, formatLinePath } from './layout/geometry.ts';
  import type { RoutedLine } from './layout/place.ts';
  import { getGraphView, getLinkTone } from './view.ts';

  let { line }: { line: RoutedLine } = $props();
  const view = getGraphView();
  const { link, points } = $derived(line);

  const path = $derived(formatLinePath(points));
  const tone = $derived(getLinkTone(link, view));
  const leavesSelection = $derived(view.linkSelection(link.id) === 'leaving');
</script>

<!-- svelte-ignore a11y_click_events_have_key_events, a11y_no_static_element_interactions (its label is the button) -->
<g
  class={['line', link.kind, { strong: tone }]}
  data-tone={tone ?? (leavesSelection ? 'accent' : undefined)}
  onclick={() => view.select(link)}
>
  <path class="reach" d={path} />
  <path class="stroke" d={path} />
  <path class="arrow" d={formatArrowPath(points)} />
</g>

<style>
  .line {
    --ink: var(--tone, color-mix(in srgb, var(--text-muted) 70%, var(--bg)));
    --width: 1.3px;
    fill: none;
    cursor: pointer;
  }
  :global(.far) .line {
    --width: 4px;
  }
  .reach {
    visibility: hidden;
    stroke: transparent;
    stroke-width: 10;
    pointer-events: stroke;
  }
  .stroke {
    stroke: var(--ink);
    stroke-width: var(--width);
  }
  /* From afar the colour has to do, since a scrub would lay out every line that changes its width. */
  :global(.graph:not(.far)) .strong .stroke,
  .line:hover .stroke {
    stroke-width: calc(1.7 * var(--width));
  }
  :is(.fallback, .join) .stroke {
    stroke-dasharray: 4 4;
  }
  .arrow {
    fill: var(--ink);
  }
</style>
