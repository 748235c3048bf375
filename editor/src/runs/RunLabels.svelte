<!-- @component What a reader must know before trusting a run. -->
<script lang="ts">
  import type { RunSummary } from '@statewright/api';
  import Badge from '../ui/Badge.svelte';

  let { run }: { run: RunSummary } = $props();
</script>

{#if run.model === 'echo'}
  <Badge tone="accent" title="A stand-in filled each output with a placeholder">echo: no real model</Badge>
{/if}
{#if run.draft}<Badge title="This version was never published">Draft</Badge>{/if}
{#if run.enforcement === 'advisory' && run.origin === 'agent'}
  <Badge title="No hook has reported in, so the agent's own tools are not checked">Advisory</Badge>
{/if}
