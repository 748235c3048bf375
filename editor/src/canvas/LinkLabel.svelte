<script lang="ts">
  import FindingDot from './FindingDot.svelte';
  import type { RoutedLine } from './layout/place.ts';
  import MarkRow from './MarkRow.svelte';
  import { getGraphView, isSendable, getLinkTone } from './view.ts';

  let { line }: { line: RoutedLine } = $props();
  const view = getGraphView();
  const { link, label } = $derived(line);

  const taken = $derived(view.isTaken(link.id));
  const selected = $derived(view.linkSelection(link.id) === 'selected');
  const findings = $derived(view.linkFindings(link.id));
  const tone = $derived(getLinkTone(link, view));
  const sendable = $derived(isSendable(link, view));
  const gated = $derived(link.marks.some((mark) => mark.kind === 'approval'));
</script>

<button
  type="button"
  class={['label', link.kind, { gated, selected, sendable }]}
  style:left="{label.x}px"
  style:top="{label.y}px"
  style:width="{label.width}px"
  style:height="{label.height}px"
  data-tone={tone}
  data-taken={taken || undefined}
  aria-pressed={selected}
  onclick={() => view.select(link)}
>
  <span class="title truncate" title={link.title}>{link.title}</span>
  <span class="spoken">from {link.from} to {link.to}</span>
  {#each link.marks as mark, index (index)}<MarkRow {mark} />{/each}
  <FindingDot {findings} />
</button>

<style>
  .label {
    position: absolute;
    contain: size layout;
    display: flex;
    flex-direction: column;
    align-items: center;
    padding: 2px 6px;
    border: 1px solid var(--border-strong);
    border-radius: 11px;
    background: var(--surface);
    color: var(--text);
    font: 11px / 16px var(--mono);
    cursor: pointer;
    pointer-events: all;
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
  .label.sendable {
    border-color: var(--accent);
    box-shadow: 0 0 0 3px color-mix(in srgb, var(--accent) 22%, transparent);
    color: var(--accent);
  }
  .selected {
    box-shadow: 0 0 0 1px var(--tone);
  }
</style>
