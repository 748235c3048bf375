<script lang="ts">
  import type { RunSummary } from '@statewright/api';
  import { api } from '../shell/session.svelte.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';

  let { run, onclose }: { run: RunSummary; onclose: () => void } = $props();
  let reason = $state('');

  const stop = () =>
    api.request('POST /api/runs/:id/stop', { params: { id: run.id }, body: { reason: reason || undefined } });
</script>

<FormDialog title="Stop this run?" submit="Stop the run" danger onsubmit={stop} {onclose}>
  <p>
    The run ends as abandoned and cannot be resumed.
    {#if run.origin === 'agent'}
      This does not stop the agent itself: it is no longer held to this run's rules.
    {/if}
  </p>
  <Field label="Reason (optional)"><input maxlength="4000" bind:value={reason} /></Field>
</FormDialog>
