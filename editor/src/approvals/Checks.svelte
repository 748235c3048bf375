<script lang="ts">
  import type { ObservedActivity } from '@statewright/engine/internal';
  import Badge from '../ui/Badge.svelte';

  let { checks }: { checks: ObservedActivity['checks'] } = $props();
</script>

{#each checks as { name, command, result, current }, index (index)}
  <div class="row wrap" style:row-gap="0.125rem">
    <Badge tone={!current ? 'neutral' : result === 'pass' ? 'success' : 'danger'} dot>
      {name}
      {result === 'pass' ? 'passed' : 'failed'}{current ? '' : ' before a later change'}
    </Badge>
    <code class="muted prose">{command}</code>
  </div>
{/each}
