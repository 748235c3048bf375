<!-- @component A check, which is passed or failed by running its first command. -->
<script lang="ts">
  import type { RunSnapshot } from '@statewright/engine/internal';
  import Badge from '../ui/Badge.svelte';
  import type { SimulatedRun } from './simulated-run.svelte.ts';

  let { simulated, check }: { simulated: SimulatedRun; check: NonNullable<RunSnapshot['checks']>[number] } =
    $props();
  const command = $derived(check.commands[0]);
</script>

<div class="row small">
  <span class="truncate">Check <strong>{check.name}</strong></span>
  <Badge tone={check.result ? (check.result === 'pass' ? 'success' : 'danger') : 'neutral'}>
    {check.result ?? 'not seen'}
  </Badge>
  {#if check.counts}<span class="muted truncate" title="Tests that passed, of all">
      {check.counts.passed}/{check.counts.passed + check.counts.failed + check.counts.skipped}
    </span>{/if}
  <span class="grow"></span>
  <button
    class="btn small"
    title={command}
    onclick={() => simulated.addStep({ tool: 'Bash', input: { command } })}
  >
    Pass it
  </button>
  <button
    class="btn small"
    title={command}
    onclick={() => simulated.addStep({ tool: 'Bash', input: { command }, exit_code: 1 })}
  >
    Fail it
  </button>
</div>
