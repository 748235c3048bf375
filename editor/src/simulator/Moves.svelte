<!-- @component What can move the simulated run now: events, or a person's decision or answer. -->
<script lang="ts">
  import {
    DELIVER_EVENT,
    WITHDRAW_EVENT,
    type Approval,
    type RunSnapshot,
  } from '@statewright/engine/internal';
  import Notice from '../ui/Notice.svelte';
  import { UserAction } from '../ui/user-action.svelte.ts';
  import type { SimulatedRun } from './simulated-run.svelte.ts';

  let {
    simulated,
    snapshot,
    pending,
  }: { simulated: SimulatedRun; snapshot: RunSnapshot; pending?: Approval } = $props();
  const action = new UserAction();

  let answer = $state('');

  const events = $derived.by(() => {
    const names = snapshot.transitions.map(({ event }) => event || DELIVER_EVENT);
    return names.filter((name, at) => names.indexOf(name) === at);
  });
  const describe = (event: string) =>
    snapshot.transitions
      .filter((transition) => transition.event === event)
      .map(({ target, when }) => `To ${target}${when ? ` if ${when}` : ''}`)
      .join('\n');

  function reply(event: SubmitEvent) {
    event.preventDefault();
    simulated.addStep({ answer });
  }
</script>

{#if pending}
  <Notice tone="waiting"><span class="prose">{pending.message}</span></Notice>
  <div class="row">
    <button class="btn primary" onclick={() => simulated.addStep({ approval: 'approved' })}>Approve</button>
    <button class="btn" onclick={() => simulated.addStep({ approval: 'rejected' })}>Reject</button>
    <button class="btn ghost" onclick={() => simulated.addStep({ event: WITHDRAW_EVENT })}>Withdraw</button>
  </div>
{:else if snapshot.question}
  <Notice tone="waiting"><span class="prose">{snapshot.question.text}</span></Notice>
  <form class="row" onsubmit={reply}>
    <input class="grow" aria-label="Answer" required bind:value={answer} />
    <button class="btn primary">Answer</button>
  </form>
{:else if events.length > 0}
  <h3>Send an event</h3>
  <div class="row wrap" role="group" aria-label="Events">
    {#each events as event (event)}
      <button
        class="btn mono event"
        title={describe(event)}
        onclick={() => action.run(() => simulated.sendEvent(event))}
      >
        <span class="truncate">{event}</span>
      </button>
    {/each}
  </div>
  <input
    class="mono"
    aria-label="Data to send with the event"
    placeholder="Data to send with it, as JSON"
    spellcheck="false"
    bind:value={simulated.eventData}
  />
  {#if action.error}<p class="small toned" data-tone="danger" role="alert">{action.error}</p>{/if}
{/if}

<style>
  .event {
    max-width: 100%;
    border-radius: 1rem;
  }
</style>
