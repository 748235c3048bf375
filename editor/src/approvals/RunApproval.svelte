<!-- @component A run's request. A decided one stays until it is put away, so the next cannot take its place unread. -->
<script lang="ts">
  import type { ApprovalRequest } from '@statewright/api';
  import ApprovalCard from './ApprovalCard.svelte';

  let { pending }: { pending: ApprovalRequest | null } = $props();

  let shown = $state.raw<ApprovalRequest | null>(null);
  $effect.pre(() => {
    if (!shown || shown.approval_id === pending?.approval_id) shown = pending;
  });
  const closed = $derived(shown?.approval_id !== pending?.approval_id);
</script>

{#if shown}
  <div class="stack">
    {#key shown.approval_id}<ApprovalCard approval={shown} {closed} compact />{/key}
    {#if closed}
      <!-- The second click of a double click must not reach the next request, hence the place on the left. -->
      <button class={['btn small', { primary: pending }]} onclick={() => (shown = pending)}>
        {pending ? 'Show the next request' : 'Put away'}
      </button>
    {/if}
  </div>
{/if}

<style>
  div {
    gap: 0.375rem;
    padding: 0.75rem 0.75rem 0.125rem;
  }

  button {
    align-self: start;
  }

  @media (width > 60em) {
    div {
      overflow: auto;
    }
  }

  @media (width <= 60em) {
    div {
      order: -1;
      padding-bottom: 0.75rem;
    }
  }
</style>
