<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleX from '@lucide/svelte/icons/circle-x';
  import { Handle, Position, type NodeProps } from '@xyflow/svelte';
  import FindingDot from './FindingDot.svelte';
  import FoldedLink from './FoldedLink.svelte';
  import MarkRow from './MarkRow.svelte';
  import type { StateNode } from './nodes.ts';
  import { getGraphView } from './view.ts';

  let { data }: NodeProps<StateNode> = $props();
  const view = getGraphView();
  const card = $derived(data.card);

  const ENDINGS = { state: 'active', success: 'success', failure: 'danger' };

  const status = $derived(view.stateStatus(card.name));
  const tone = $derived(
    { waiting: 'waiting', current: ENDINGS[card.kind], visited: view.pathTone, none: undefined }[status],
  );
  const selection = $derived(view.stateSelection(card.name));
  const selected = $derived(selection !== 'none');

  function choose({ shiftKey, ctrlKey, metaKey }: MouseEvent) {
    if (view.editable && (shiftKey || ctrlKey || metaKey)) view.toggle(card.name);
    else view.select({ state: card.name });
  }
</script>

<div
  class={['state', card.kind, { selected, alone: selection === 'alone' }]}
  data-state={card.name}
  data-status={tone && status}
  data-tone={tone}
>
  <button
    type="button"
    class="face"
    aria-pressed={selected}
    aria-roledescription="state"
    title={tone && status}
    onclick={choose}
  >
    <span class="name" title={card.name}>
      {#if card.kind === 'success'}<CircleCheck />{:else if card.kind === 'failure'}<CircleX />{/if}
      <span class="truncate">{card.name}</span>
      {#if card.initial}<span class="start">Start</span>{/if}
    </span>
    <span class="truncate muted" title={card.summary}>{card.summary}</span>
    {#if card.limits}<span class="truncate muted">{card.limits}</span>{/if}
    {#each card.marks as mark, index (index)}<MarkRow {mark} />{/each}
  </button>
  {#each card.folded as link (link.id)}<FoldedLink {link} />{/each}
  <FindingDot findings={view.stateFindings(card.name)} />
</div>
{#if view.editable && card.kind === 'state'}
  <Handle
    type="source"
    position={Position.Bottom}
    title="Drag to another state to connect"
    aria-hidden="true"
  />
{/if}

<style>
  .state {
    --corner: 10px;
    display: flex;
    flex-direction: column;
    height: 100%;
    border: 1px solid var(--border-strong);
    border-radius: var(--corner);
    background: var(--surface-raised);
    box-shadow: var(--shadow);
    color: var(--text);
    font-size: 12px;
    line-height: 20px;
  }
  .state:not([data-status]):hover {
    border-color: var(--text-muted);
  }
  .success,
  .failure {
    --corner: 22px;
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
  .state:has(.face:focus-visible)::after {
    content: '';
    position: absolute;
    inset: -5px;
    border: 2px solid var(--accent);
    border-radius: calc(var(--corner) + 5px);
    pointer-events: none;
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
    outline: 0;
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
  /* From afar only the name can be read, and only if it is larger. */
  :global(.far) .state {
    border-width: 4px;
    box-shadow: none;
  }
  :global(.far) :is([data-status='current'], [data-status='waiting']) {
    outline: 14px solid var(--tone);
  }
  :global(.far) .selected {
    outline-width: 8px;
  }
  :global(.far) .state :global(:is(.face > :not(.name), .start, .folded, .lucide)) {
    display: none;
  }
  :global(.far) .name {
    justify-content: center;
    margin: auto;
    padding-bottom: 8px;
    font-size: 30px;
    line-height: 40px;
  }
</style>
