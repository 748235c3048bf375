<script lang="ts">
  import type { RunSummary } from '@statewright/api';
  import Badge from '../ui/Badge.svelte';
  import { STATUSES } from './status.ts';

  const WAITS = { approval: 'Needs approval', answer: 'Needs an answer', runner: 'Waiting for a runner' };

  let { run }: { run: RunSummary } = $props();
  const { tone, label } = $derived(
    run.waiting_for ? { tone: 'waiting' as const, label: WAITS[run.waiting_for] } : STATUSES[run.status],
  );
</script>

<Badge {tone} dot>{label}</Badge>
