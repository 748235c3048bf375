<!-- @component One difference in full, with those like it folded away. -->
<script lang="ts">
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import { summarizeAction, type OutcomeDifference, type Outcome } from '@statewright/engine/internal';
  import Badge from '../ui/Badge.svelte';
  import { formatCount } from '../ui/format.ts';
  import type { SimilarDifferences } from './similar-differences.ts';
  import { VERDICTS } from './steps.ts';

  let { group, onselect }: { group: SimilarDifferences; onselect: (state: string) => void } = $props();

  const PAGE = 100;
  let listed = $state(PAGE);
  const [first, ...others] = $derived(group);
  const { before, after, state: where } = $derived(first);

  function describeSubject({ input }: OutcomeDifference): string {
    if (input.type === 'action') return summarizeAction(input.action);
    return input.type === 'transition' ? input.event : input.type;
  }
</script>

{#snippet verdict(outcome: Outcome)}
  {const { word, tone } = $derived(VERDICTS[outcome.verdict])}
  <Badge {tone}>{word}{outcome.verdict === 'moved' ? ` to ${outcome.to}` : ''}</Badge>
{/snippet}

<div class="difference stack">
  <span class="mono prose">{describeSubject(first)}</span>
  <div class="row wrap small muted">
    {@render verdict(before)}<ArrowRight />{@render verdict(after)}
    <button class="truncate" onclick={() => onselect(where)}>in {where}</button>
  </div>
  {#if 'reason' in after}<p class="muted small prose">{after.reason}</p>{/if}
  {#if others.length > 0}
    <details>
      <summary class="small">{formatCount(others.length)} more by the same rule</summary>
      <ul class="plain mono">
        {#each others.slice(0, listed) as other (other.index)}<li class="prose">
            {describeSubject(other)}
          </li>{/each}
      </ul>
      {#if others.length > listed}<button class="small" onclick={() => (listed += PAGE)}>
          Show more
        </button>{/if}
    </details>
  {/if}
</div>

<style>
  li {
    margin: 0.25rem 0;
  }
  .difference {
    --gap: 0.35rem;
    padding-bottom: 0.75rem;
    border-bottom: 1px solid var(--border);
  }
  .difference button {
    padding: 0;
    border: 0;
    background: none;
    color: var(--accent);
    cursor: pointer;
  }
</style>
