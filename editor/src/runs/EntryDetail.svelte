<script lang="ts">
  import type { LogEntry } from '@statewright/api';
  import Fields from '../ui/Fields.svelte';
  import { detailsOf } from './details.ts';

  let { entry }: { entry: LogEntry } = $props();

  const command = $derived(
    entry.kind === 'step' && entry.input.type === 'action' ? entry.input.action.command : undefined,
  );
</script>

{#if command}<pre>{command}</pre>{/if}
<Fields values={detailsOf(entry)} />
