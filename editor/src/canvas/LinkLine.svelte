<script lang="ts">
  import { arrowPath, linePath } from './layout/geometry.ts';
  import type { Line } from './layout/place.ts';
  import { getView, toneOf } from './view.ts';

  let { line }: { line: Line } = $props();
  const view = getView();
  const { link, points } = $derived(line);

  const path = $derived(linePath(points));
  const tone = $derived(toneOf(link, view));
  const leavesSelection = $derived(view.chosen.includes(link.from));
</script>

<!-- svelte-ignore a11y_click_events_have_key_events, a11y_no_static_element_interactions (its label is the button) -->
<g
  class={['line', link.kind, { strong: tone }]}
  data-tone={tone ?? (leavesSelection ? 'accent' : undefined)}
  onclick={() => view.select(link)}
>
  <path class="reach" d={path} />
  <path class="stroke" d={path} />
  <path class="arrow" d={arrowPath(points)} />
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
    stroke: transparent;
    stroke-width: 10;
    pointer-events: stroke;
  }
  .stroke {
    stroke: var(--ink);
    stroke-width: var(--width);
  }
  .strong .stroke,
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
