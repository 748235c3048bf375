<script lang="ts">
  import type { WorkflowStats } from '@statewright/api';
  import Bar from '../ui/Bar.svelte';
  import { formatCount } from '../ui/format.ts';

  let { refusals }: Pick<WorkflowStats, 'refusals'> = $props();
  const most = $derived(Math.max(...refusals.map(({ count }) => count)));
</script>

<table class="fixed">
  <thead>
    <tr><th>Rule, and an example</th><th style:width="28%">Refusals</th></tr>
  </thead>
  <tbody>
    {#each refusals as refusal (refusal)}
      <tr>
        <td>
          <div class="prose"><code>{refusal.rule}</code> <span class="muted">in</span> {refusal.state}</div>
          <div class="muted small truncate">{refusal.example}</div>
        </td>
        <td><Bar tone="danger" share={refusal.count / most} label={formatCount(refusal.count)} /></td>
      </tr>
    {/each}
  </tbody>
</table>
