<script lang="ts">
  import type { RunDetail } from '@statewright/api';
  import { ApiError } from '@statewright/api/client';
  import { listWorkflows, type Workflow } from '@statewright/engine/internal';
  import { api } from '../shell/session.svelte.ts';
  import { formatLabel, formatValue } from '../ui/format.ts';
  import Notice from '../ui/Notice.svelte';
  import Prompt from '../ui/Prompt.svelte';
  import { toastError } from '../ui/toasts.svelte.ts';
  import { UserAction } from '../ui/user-action.svelte.ts';
  import { listAnswerChoices } from './choices.ts';
  import ResultValue from './ResultValue.svelte';

  let { run, workflow, text }: { run: RunDetail; workflow: Workflow; text: string } = $props();
  const action = new UserAction();
  let typed = $state('');

  const { state: name, subflow = '', context, reads } = $derived(run.snapshot);
  const asking = $derived(
    listWorkflows(workflow)
      .find(({ scope }) => scope === subflow)
      ?.states.get(name),
  );
  const choices = $derived(asking ? listAnswerChoices(asking) : []);
  const about = $derived(Object.entries(context).filter(([field]) => reads?.includes(field) ?? true));

  async function send(answer: unknown) {
    const body = { answer, question: run.snapshot.question?.id };
    await action.run(() =>
      api.request('POST /api/runs/:id/answer', { params: { id: run.id }, body }).catch(explainLostRace),
    );
  }

  /** A toast, because the next question is about to replace this one and its error. */
  function explainLostRace(error: unknown) {
    if (!(error instanceof ApiError && error.status === 409)) throw error;
    toastError(error);
  }

  function sendTyped(event: SubmitEvent) {
    event.preventDefault();
    void send(typed.trim());
  }
</script>

<section class="card padded stack" aria-label="Question">
  <Prompt {text} />
  {#if about.length > 0}
    <details open={!!reads || about.length <= 4}>
      <summary>What is known so far</summary>
      <div class="stack">
        {#each about as [field, value] (field)}
          <div>
            <h3 class="muted">{formatLabel(field)}</h3>
            <ResultValue {value} format="text" title={field} />
          </div>
        {/each}
      </div>
    </details>
  {/if}
  {#if action.error}<Notice tone="danger">{action.error}</Notice>{/if}
  <form class="row wrap" onsubmit={sendTyped}>
    <!-- The second click of a double click could land on the next question. -->
    {#each choices as choice (choice)}
      <button type="button" class="btn choice" onclick={({ detail: clicks }) => clicks <= 1 && send(choice)}>
        {choice === true ? 'Yes' : choice === false ? 'No' : formatValue(choice)}
      </button>
    {/each}
    <div class="row typed">
      <textarea
        class="grow growing"
        aria-label="Your answer"
        placeholder={choices.length > 0 ? 'Or answer in your own words' : 'Your answer'}
        rows="1"
        required
        bind:value={typed}></textarea>
      <button class="btn primary">Send</button>
    </div>
  </form>
</section>

<style>
  section {
    border-color: var(--waiting-solid);
  }
  details .stack {
    gap: 0.5rem;
    margin-top: 0.5rem;
  }
  .typed {
    flex: 1 1 19rem;
    align-items: end;
  }
  .choice {
    max-width: 100%;
    height: auto;
    min-height: var(--control);
    white-space: normal;
    overflow-wrap: anywhere;
  }
</style>
