<script lang="ts">
  import Square from '@lucide/svelte/icons/square';
  import type { RunDetail } from '@statewright/api';
  import { hostName } from '../account/hosts.ts';
  import { paths } from '../shell/paths.ts';
  import { api } from '../shell/session.svelte.ts';
  import Time from '../ui/Time.svelte';
  import { toastError } from '../ui/toasts.svelte.ts';
  import RunLabels from './RunLabels.svelte';
  import RunStatus from './RunStatus.svelte';
  import { getProjectName } from './status.ts';
  import StopRun from './StopRun.svelte';

  let { run }: { run: RunDetail } = $props();
  let stopping = $state(false);

  const params = $derived({ id: run.id });
  const about = $derived(
    [
      run.owner.name,
      run.host && hostName(run.host),
      run.project && getProjectName(run.project),
      run.task,
    ].filter(Boolean),
  );
  const origins = $derived.by(() => {
    const { remote, branch, commit } = run.repository ?? {};
    const all = [
      ['repository', remote, remote],
      ['branch', branch, branch],
      ['commit', commit, commit?.slice(0, 8)],
    ];
    return all.filter((origin): origin is [string, string, string] => !!origin[1]);
  });
  const release = () => api.request('POST /api/runs/:id/stop', { params, body: {} }).catch(toastError);
  const resume = () => api.request('POST /api/runs/:id/resume', { params }).catch(toastError);
</script>

<svelte:head><title>{run.state} · {run.workflow} · Statewright</title></svelte:head>

<header class="row wrap">
  <div class="titles">
    <div class="row wrap">
      <h1 class="row"><a class="truncate" href={paths.workflow(run.workflow)}>{run.workflow}</a></h1>
      <span role="status"><RunStatus {run} /></span>
      <RunLabels {run} />
    </div>
    <p class="muted small truncate">
      {run.version === 0 ? "The repository's file" : `Version ${run.version}`} · started <Time
        at={run.started_at}
      /> · {about.join(' · ')}
    </p>
    {#if origins.length > 0}
      <p class="muted small truncate">
        {#each origins as [name, value, label], index (name)}{index > 0 ? ' · ' : ''}<a
            href="/runs?{name}={encodeURIComponent(value)}"
            title="Runs with the same {name}"
          >
            {label}
          </a>{/each}
      </p>
    {/if}
  </div>
  <a class="btn" href={paths.whatIf(run.workflow, run.id)} title="Replay this run against the latest draft">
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
    <button class="btn" title="The run failed, and its agent may only read" onclick={release}>
      Release the agent
    </button>
  {/if}
</header>

{#if stopping}<StopRun {run} onclose={() => (stopping = false)} />{/if}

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
