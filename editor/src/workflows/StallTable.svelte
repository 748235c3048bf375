<script lang="ts">
  import type { WorkflowStats } from '@statewright/api';
  import Badge from '../ui/Badge.svelte';
  import Bar from '../ui/Bar.svelte';
  import { formatCount, formatDuration } from '../ui/format.ts';

  let { states }: Pick<WorkflowStats, 'states'> = $props();
  const slowest = $derived(Math.max(...states.map(({ median_ms }) => median_ms)));
  const worstFirst = $derived(states.toSorted((a, b) => b.stalled - a.stalled || b.median_ms - a.median_ms));
</script>

<table class="fixed">
  <thead>
    <tr>
      <th>State</th>
      <th class="number wide-only" style:width="6rem">Visits</th>
      <th class="number" style:width="5rem">Stalled</th>
      <th style:width="28%">Median stay</th>
    </tr>
  </thead>
  <tbody>
    {#each worstFirst as { state, visits, left, stalled, median_ms } (state)}
      <tr>
        <td class="prose">{state}</td>
        <td class="number wide-only">{formatCount(visits)}</td>
        <td class="number">
          {#if stalled}<Badge tone="waiting">{formatCount(stalled)}</Badge>{:else}0{/if}
        </td>
        <td>
          <Bar tone="accent" share={median_ms / slowest} label={left > 0 ? formatDuration(median_ms) : '–'} />
        </td>
      </tr>
    {/each}
  </tbody>
</table>
