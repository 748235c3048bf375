<!-- @component The calls that a person has allowed once and that the agent has not made yet. -->
<script lang="ts">
  import type { LogEntry, RunDetail } from '@statewright/api';
  import { summarizeAction } from '@statewright/engine/internal';
  import { api } from '../shell/session.svelte.ts';
  import Badge from '../ui/Badge.svelte';
  import { toastError } from '../ui/toasts.svelte.ts';

  let { run, entries }: { run: RunDetail; entries: readonly LogEntry[] } = $props();

  const withdraw = (seq: number) =>
    api.request('DELETE /api/runs/:id/allow-once/:seq', { params: { id: run.id, seq } }).catch(toastError);
</script>

{#each run.allowed_once as seq (seq)}
  {const entry = $derived(entries[seq - 1])}
  {#if entry?.kind === 'step' && entry.input.type === 'action'}
    <div class="row">
      <Badge tone="success">Allowed once</Badge>
      <span class="grow mono truncate">{summarizeAction(entry.input.action)}</span>
      <button class="btn small" onclick={() => withdraw(seq)}>Withdraw</button>
    </div>
  {/if}
{/each}

<style>
  div {
    padding: 0.5rem 0.75rem;
    border-bottom: 1px solid var(--border);
  }
</style>
