<!-- @component What can happen between the agent's calls. -->
<script lang="ts">
  import { UserAction } from '../ui/user-action.svelte.ts';
  import type { SimulatedRun } from './simulated-run.svelte.ts';
  import { parseStep } from './steps.ts';

  let { simulated }: { simulated: SimulatedRun } = $props();
  const action = new UserAction();
  let path = $state('');

  function changeFile(event: SubmitEvent) {
    event.preventDefault();
    void action.run(() => simulated.addStep(parseStep({ outside: [path.trim()] })));
  }
</script>

<form class="stack" aria-label="Between calls" onsubmit={changeFile}>
  <h3>Between calls</h3>
  <div class="row">
    <input
      class="grow mono"
      aria-label="File that someone else changes"
      placeholder="src/app.ts"
      required
      autocomplete="off"
      spellcheck="false"
      bind:value={path}
    />
    <button class="btn small">Someone else edits it</button>
  </div>
  <div class="row">
    <button type="button" class="btn small" onclick={() => simulated.addStep({ end_turn: '' })}>
      The agent ends its turn
    </button>
  </div>
  {#if action.error}<p class="small toned" data-tone="danger" role="alert">{action.error}</p>{/if}
</form>

<style>
  form {
    --gap: 0.4rem;
  }
</style>
