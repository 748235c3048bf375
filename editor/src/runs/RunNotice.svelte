<!-- @component How a run ended, or why it is not moving. -->
<script lang="ts">
  import type { RunDetail } from '@statewright/api';
  import NoRunner from '../start/NoRunner.svelte';
  import Excerpt from '../ui/Excerpt.svelte';
  import Notice from '../ui/Notice.svelte';
  import { describeStatus } from './status.ts';

  let { run }: { run: RunDetail } = $props();
  const { label, tone } = $derived(describeStatus(run));
</script>

{#if run.waiting_for === 'runner'}
  <div><NoRunner>No runner has taken this run yet.</NoRunner></div>
{:else if run.ending ?? run.reason}
  <div>
    <Notice {tone}>
      <Excerpt lines={3}>
        <strong>{label}:</strong> <span class="prose">{run.ending ?? run.reason}</span>
      </Excerpt>
    </Notice>
  </div>
{/if}

<style>
  div {
    flex: none;
    max-height: 40dvh;
    padding: 0.75rem 1rem;
    overflow: auto;
  }
</style>
