<!-- @component How a run's files differ now from those at its start. -->
<script lang="ts">
  import type { RunDetail } from '@statewright/api';
  import Checks from '../approvals/Checks.svelte';
  import ChangedFiles from './ChangedFiles.svelte';
  import Concerns from './Concerns.svelte';

  let { run }: { run: RunDetail } = $props();
  const { changes, checks } = $derived(run.witnessed);
</script>

{#if changes}
  <div class="stack">
    <Concerns concerns={changes.concerns} />
    <Checks {checks} />
    <ChangedFiles {changes} route="GET /api/runs/:id/diff" id={run.id} />
  </div>
{:else}
  <p class="muted">This run's files have not been observed.</p>
{/if}
