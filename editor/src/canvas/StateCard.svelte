<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleX from '@lucide/svelte/icons/circle-x';
  import { Handle, Position, type Node, type NodeProps } from '@xyflow/svelte';
  import type { Card } from './diagram.ts';
  import FindingDot from './FindingDot.svelte';
  import FoldedLink from './FoldedLink.svelte';
  import { startsWith } from './json.ts';
  import { GRID } from './layout/geometry.ts';
  import MarkRow from './MarkRow.svelte';
  import { getView } from './view.ts';

  let { data }: NodeProps<Node<{ card: Card }>> = $props();
  const view = getView();
  const card = $derived(data.card);

  const ARROWS = new Map([
    ['ArrowLeft', [-1, 0]],
    ['ArrowRight', [1, 0]],
    ['ArrowUp', [0, -1]],
    ['ArrowDown', [0, 1]],
  ]);
  const ENDINGS = { state: 'active', success: 'success', failure: 'danger' };

  const status = $derived.by(() => {
    if (view.waiting.includes(card.name)) return 'waiting';
    if (view.current.includes(card.name)) return 'current';
    return view.visited.has(card.name) ? 'visited' : undefined;
  });
  const tone = $derived(
    status && { waiting: 'waiting', current: ENDINGS[card.kind], visited: view.pathTone }[status],
  );
  const selected = $derived(view.selected?.state === card.name && view.selected.event === undefined);
  const findings = $derived(
    view.findings.filter(
      ({ segments }) =>
        startsWith(segments, ['states', card.name]) && (segments[2] !== 'on' || segments.length === 3),
    ),
  );

  function nudge(event: KeyboardEvent) {
    const [x, y] = ARROWS.get(event.key) ?? [];
    if (!view.editable || x === undefined || y === undefined) return;
    event.preventDefault();
    const step = event.shiftKey ? 5 * GRID : GRID;
    view.nudge(card.name, { x: x * step, y: y * step });
  }
</script>

<div class={['state', card.kind, { selected }]} data-state={card.name} data-status={status} data-tone={tone}>
  <button
    type="button"
    class="face"
    aria-pressed={selected}
    onclick={() => view.select({ state: card.name })}
    onkeydown={nudge}
  >
    <span class="name" title={card.name}>
      {#if card.kind === 'success'}<CircleCheck />{:else if card.kind === 'failure'}<CircleX />{/if}
      <span class="visually-hidden">State</span>
      <span class="truncate">{card.name}</span>
      {#if status}<span class="visually-hidden">({status})</span>{/if}
      {#if card.initial}<span class="start">Start</span>{/if}
    </span>
    <span class="truncate muted" title={card.summary}>{card.summary}</span>
    {#if card.limits}<span class="truncate muted">{card.limits}</span>{/if}
    {#each card.marks as mark, index (index)}<MarkRow {mark} />{/each}
  </button>
  {#each card.folded as link (link.id)}<FoldedLink {link} />{/each}
  <FindingDot {findings} />
</div>
<Handle type="target" position={Position.Top} isConnectable={false} aria-hidden="true" />
<Handle
  type="source"
  position={Position.Bottom}
  isConnectable={view.editable && card.kind === 'state'}
  title="Drag to another state to connect"
  aria-hidden="true"
/>

<style>
  .state {
    display: flex;
    flex-direction: column;
    height: 100%;
    border: 1px solid var(--border-strong);
    border-radius: 10px;
    background: var(--surface-raised);
    box-shadow: var(--shadow);
    color: var(--text);
    font-size: 12px;
    line-height: 20px;
    transition:
      border-color 0.15s,
      background 0.15s,
      box-shadow 0.15s;
  }
  .state:not([data-status]):hover {
    border-color: var(--text-muted);
  }
  .success,
  .failure {
    border-radius: 22px;
  }
  .success .name :global(svg) {
    color: var(--success);
  }
  .failure .name :global(svg) {
    color: var(--danger);
  }
  [data-status] {
    border-color: var(--tone);
  }
  [data-status='current'],
  [data-status='waiting'] {
    background: var(--tone-soft);
    box-shadow:
      0 0 0 1px var(--tone),
      0 0 0 6px color-mix(in srgb, var(--tone) 18%, transparent);
  }
  [data-status='waiting'] {
    --tone: var(--waiting-solid);
  }
  .selected {
    outline: 2px solid var(--accent);
    outline-offset: -1px;
  }
  .face {
    display: flex;
    flex: 1;
    flex-direction: column;
    padding: 8px 12px 0;
    border: 0;
    border-radius: inherit;
    background: none;
    text-align: left;
    outline-offset: 4px;
    cursor: pointer;
  }
  .face > * {
    flex: none;
    width: 100%;
  }
  :is(.success, .failure) .face {
    text-align: center;
  }
  :is(.success, .failure) .name {
    justify-content: center;
  }
  .name {
    display: flex;
    align-items: center;
    gap: 6px;
    font-size: 14px;
    font-weight: 600;
    line-height: 22px;
  }
  .start {
    margin-left: auto;
    padding: 0 7px;
    border-radius: 9px;
    background: var(--accent-soft);
    color: var(--accent);
    font-size: 11px;
    line-height: 18px;
  }
</style>
