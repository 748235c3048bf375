<script lang="ts">
  import type { RunDetail } from '@statewright/api';
  import { takeSnapshot, getObservedActivity } from '@statewright/engine/internal';
  import RunApproval from '../approvals/RunApproval.svelte';
  import RunChanges from '../changes/RunChanges.svelte';
  import { route } from '../shell/router.svelte.ts';
  import RunOutput from '../start/RunOutput.svelte';
  import SkipLink from '../ui/SkipLink.svelte';
  import type { RunLog } from './run-log.svelte.ts';
  import Report from './Report.svelte';
  import RunGraph from './RunGraph.svelte';
  import RunHeader from './RunHeader.svelte';
  import RunNotice from './RunNotice.svelte';
  import Scrubber from './Scrubber.svelte';
  import StatePanel from './StatePanel.svelte';
  import Timeline from './Timeline.svelte';
  import { listRunEvents } from './trail.ts';

  const TABS = ['Timeline', 'Changes', 'State', 'Report'] as const;

  let { run, history }: { run: RunDetail; history: RunLog } = $props();
  let tab = $state<(typeof TABS)[number]>('Timeline');
  /** The log entry that the reader has gone back to. */
  let seq = $state(Number(route.query('seq')) || undefined);
  let pastGraph = $state<HTMLElement>();

  const moves = $derived(history.entries.filter((entry) => entry.kind === 'step' && entry.events.length > 0));
  // A count, so that scrubbing between two moves leaves the graph alone.
  const movesMade = $derived(moves.findLastIndex((move) => move.seq <= (seq ?? Infinity)) + 1);
  const events = $derived(listRunEvents(moves.slice(0, movesMade)));
  const replayed = $derived(seq === undefined ? undefined : history.getRunAt(seq));
</script>

<RunHeader {run} />
<div class="columns">
  <div class="stage">
    <RunNotice {run} />
    <div class="scroll">
      <RunOutput {run} workflow={history.workflow} />
      <div class="path">
        <SkipLink label="Skip the graph" to={pastGraph} /><RunGraph
          name={run.workflow}
          versions={history.versions}
          {events}
        />
      </div>
    </div>
    <Scrubber
      last={history.length}
      moves={moves.map((move) => move.seq)}
      finished={!!run.finished_at}
      bind:seq
      bind:first={pastGraph}
    />
  </div>
  <div class="side">
    <RunApproval pending={run.pending_approval} />
    <div class="panel">
      <div class="tabs" role="group" aria-label="Panel">
        {#each TABS as name (name)}
          <button aria-pressed={tab === name} onclick={() => (tab = name)}>{name}</button>
        {/each}
      </div>
      {#if tab === 'Timeline'}
        <Timeline {run} {history} bind:seq />
      {:else}
        <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
        <section class="padded" tabindex="0" aria-label={tab}>
          {#if tab === 'Report'}
            <Report {run} />
          {:else if tab === 'Changes'}
            <RunChanges {run} />
          {:else if seq === undefined}
            <StatePanel snapshot={run.snapshot} witnessed={run.witnessed} />
          {:else if replayed}
            <StatePanel
              snapshot={takeSnapshot(history.workflow, replayed)}
              witnessed={getObservedActivity(history.workflow, replayed)}
            />
          {:else}
            <p class="muted" aria-busy="true">Replaying…</p>
          {/if}
        </section>
      {/if}
    </div>
  </div>
</div>

<style>
  .columns,
  .stage,
  .scroll,
  .path,
  .side,
  .panel {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
  }
  .path {
    position: relative;
    flex: 2 0 auto;
  }
  .side {
    background: var(--surface);
  }

  .tabs {
    padding: 0 1rem;
  }
  section,
  .scroll {
    overflow: auto;
    outline-offset: -2px;
  }
  @media (width > 60em) {
    .columns {
      flex-direction: row;
    }
    .side {
      flex: 0 0 clamp(23rem, 32vw, 30rem);
      border-left: 1px solid var(--border);
    }

    .panel {
      min-height: min(18rem, 40%);
    }
  }
  @media (width >= 75em) {
    .scroll {
      flex-direction: row;
    }
    .path {
      flex-basis: 0;
    }
  }
  @media (width <= 60em) {
    .side {
      display: contents;
    }

    .stage,
    .scroll,
    .panel {
      flex: none;
    }
    .panel {
      height: 32rem;
      background: var(--surface);
    }
  }
</style>
