<script lang="ts">
  import type { LogEntry } from '@statewright/api';
  import ValueList from '../ui/ValueList.svelte';
  import { describeEntry } from './details.ts';

  let { entry }: { entry: LogEntry } = $props();

  const command = $derived(
    entry.kind === 'step' && entry.input.type === 'action' ? entry.input.action.command : undefined,
  );
</script>

{#if command}<pre>{command}</pre>{/if}
<ValueList values={describeEntry(entry)} />
