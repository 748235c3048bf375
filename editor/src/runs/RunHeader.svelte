<script lang="ts">
  import Square from '@lucide/svelte/icons/square';
  import type { RunDetail } from '@statewright/api';
  import { paths } from '../shell/paths.ts';
  import { api } from '../shell/session.svelte.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import Time from '../ui/Time.svelte';
  import { toastError } from '../ui/toasts.svelte.ts';
  import RunLabels from './RunLabels.svelte';
  import RunStatus from './RunStatus.svelte';
  import { projectName } from './status.ts';

  let { run }: { run: RunDetail } = $props();
  let stopping = $state(false);
  let reason = $state('');

  const params = $derived({ id: run.id });
  const about = $derived(
    [`Version ${run.version}`, run.owner.name, run.host, run.project && projectName(run.project)].filter(
      Boolean,
    ),
  );
  const stop = () =>
    api.request('POST /api/runs/:id/stop', { params, body: { reason: reason || undefined } });
  const resume = () => api.request('POST /api/runs/:id/resume', { params }).catch(toastError);
</script>

<svelte:head><title>{run.state} · {run.workflow} · Statewright</title></svelte:head>

<header class="row wrap">
  <div class="titles">
    <div class="row wrap">
      <h1 class="truncate"><a href={paths.workflow(run.workflow)}>{run.workflow}</a></h1>
      <span role="status"><RunStatus {run} /></span>
      <RunLabels {run} />
    </div>
    <p class="muted small truncate" title={run.task}>
      {about.join(' · ')} · started <Time at={run.started_at} />{run.task ? ` · ${run.task}` : ''}
    </p>
  </div>
  <a
    class="btn"
    href="{paths.workflow(run.workflow)}?run={run.id}"
    title="Replay this run against the latest draft"
  >
    What if…
  </a>
  {#if run.origin === 'editor' && run.status === 'paused'}
    <button class="btn primary" onclick={resume}>Resume</button>
  {:else if run.origin === 'editor' && run.finished_at}
    <a class="btn" href={paths.start(run.workflow)}>Start another</a>
  {/if}
  {#if !run.finished_at}
    <button class="btn danger" onclick={() => (stopping = true)}><Square />Stop</button>
  {:else if run.snapshot.held}
    <button
      class="btn"
      title="The run failed, and its agent may only read"
      onclick={() => stop().catch(toastError)}
    >
      Release the agent
    </button>
  {/if}
</header>

{#if stopping}
  <FormDialog
    title="Stop this run?"
    submit="Stop the run"
    danger
    onsubmit={stop}
    onclose={() => (stopping = false)}
  >
    <p>
      The run ends as abandoned and cannot be resumed.
      {#if run.origin === 'agent'}This does not stop the agent itself: it is no longer held to this run's
        rules.{/if}
    </p>
    <Field label="Reason" hint="Optional."><input maxlength="4000" bind:value={reason} /></Field>
  </FormDialog>
{/if}

<style>
  header {
    padding: 0.625rem 1rem;
    border-bottom: 1px solid var(--border);
    background: var(--surface);
  }
  .titles {
    flex: 1 1 16rem;
    min-width: 0;
  }
  h1 {
    max-width: min(100%, 36rem);
    font-size: var(--text-lg);
  }
  h1 a {
    color: inherit;
  }
</style>
