<script lang="ts">
  import type { RunSummary } from '@statewright/api';
  import Badge from '../ui/Badge.svelte';
  import { describeStatus } from './status.ts';

  let { run }: { run: RunSummary } = $props();
  const { tone, label } = $derived(describeStatus(run));
</script>

<Badge {tone} dot>{label}</Badge>
