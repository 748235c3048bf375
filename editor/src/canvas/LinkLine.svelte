<script lang="ts">
  import { EdgeLabel } from '@xyflow/svelte';
  import FindingDot from './FindingDot.svelte';
  import { arrowPath, centreOf, linePath } from './layout/geometry.ts';
  import type { Line } from './layout/place.ts';
  import MarkRow from './MarkRow.svelte';
  import { findingsOn, getView, isSelected } from './view.ts';

  let { line }: { line: Line } = $props();
  const view = getView();
  const { link, label, points } = $derived(line);

  const taken = $derived(view.taken.has(link.id));
  const selected = $derived(isSelected(link, view.selected));
  const leavesSelection = $derived(view.selected?.state === link.from && view.selected.event === undefined);
  const tone = $derived(taken ? view.pathTone : selected || leavesSelection ? 'accent' : undefined);
  const gated = $derived(link.marks.some((mark) => mark.kind === 'approval'));
</script>

<g class={['line', link.kind, { strong: taken || selected }]} data-tone={tone}>
  <path class="reach" d={linePath(points)} />
  <path class="stroke" d={linePath(points)} />
  <path class="arrow" d={arrowPath(points)} />
</g>
<EdgeLabel {...centreOf(label)} width={label.width} height={label.height} transparent>
  <button
    type="button"
    class={['label', link.kind, { gated, selected }]}
    data-tone={taken || selected ? tone : undefined}
    data-taken={taken || undefined}
    aria-pressed={selected}
    onclick={() => view.select({ state: link.state, event: link.event })}
  >
    <span class="title truncate" title={link.title}>{link.title}</span>
    <span class="visually-hidden">from {link.from} to {link.to}</span>
    {#each link.marks as mark, index (index)}<MarkRow {mark} />{/each}
    <FindingDot findings={findingsOn(link, view.findings)} />
  </button>
</EdgeLabel>

<style>
  .line {
    --ink: var(--tone, color-mix(in srgb, var(--text-muted) 70%, var(--bg)));
    fill: none;
    cursor: pointer;
  }
  .reach {
    stroke: transparent;
    stroke-width: 10;
  }
  .stroke {
    stroke: var(--ink);
    stroke-width: 1.3;
  }
  .strong .stroke,
  .line:hover .stroke {
    stroke-width: 2.2;
  }
  :is(.fallback, .join) .stroke {
    stroke-dasharray: 4 4;
  }
  .arrow {
    fill: var(--ink);
  }
  .label {
    position: relative;
    display: flex;
    flex-direction: column;
    align-items: center;
    width: 100%;
    height: 100%;
    padding: 2px 6px;
    border: 1px solid var(--border-strong);
    border-radius: 11px;
    background: var(--surface);
    color: var(--text);
    font: 11px / 16px var(--mono);
    cursor: pointer;
  }
  .label:hover {
    border-color: var(--text-muted);
  }
  .title {
    flex: none;
    max-width: 100%;
  }
  .label:is(.fallback, .join, .always) {
    border-style: dashed;
    background: var(--bg);
    color: var(--text-muted);
  }
  .gated {
    border-color: var(--waiting-solid);
    background: var(--waiting-soft);
  }
  .label[data-tone] {
    border-color: var(--tone);
    color: var(--tone);
  }
  .selected {
    box-shadow: 0 0 0 1px var(--tone);
  }
</style>
