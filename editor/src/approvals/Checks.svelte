<script lang="ts">
  import { describeCheckHistory } from '@statewright/api/evidence-text';
  import { formatTestCounts, type ObservedActivity } from '@statewright/engine/internal';
  import Badge from '../ui/Badge.svelte';

  const MAX_FAILURES = 3;

  let { checks }: { checks: ObservedActivity['checks'] } = $props();
</script>

{#each checks as check, index (index)}
  {const { name, command, result, current, counts, failures = [] } = $derived(check)}
  {const history = $derived(describeCheckHistory(check))}
  <div>
    <div class="row wrap" style:row-gap="0.125rem">
      <Badge tone={!current ? 'neutral' : result === 'pass' ? 'success' : 'danger'} dot>
        {name}
        {result === 'pass' ? 'passed' : 'failed'}{current ? '' : ' before a later change'}
      </Badge>
      <code class="muted prose">{command}</code>
    </div>
    {#if counts || history}
      <p class="small">
        {#if counts && formatTestCounts(counts)}{formatTestCounts(counts)}.{/if}
        {history}
      </p>
    {/if}
    {#if failures.length > 0}
      <p class="small muted">
        Failed: {failures.slice(0, MAX_FAILURES).join(', ')}{failures.length > MAX_FAILURES
          ? ' and more'
          : ''}
      </p>
    {/if}
  </div>
{/each}

<style>
  p {
    margin-top: 0.125rem;
    overflow-wrap: anywhere;
  }
</style>
