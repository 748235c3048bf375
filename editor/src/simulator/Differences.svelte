<script lang="ts">
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import type { LogEntry } from '@statewright/api';
  import { summarize, whatIf, type Difference, type Outcome, type Workflow } from '@statewright/engine';
  import Badge from '../ui/Badge.svelte';
  import { count, plural } from '../ui/format.ts';
  import Notice from '../ui/Notice.svelte';
  import { VERDICTS } from './steps.ts';

  let {
    workflow,
    log,
    onselect,
  }: { workflow: Workflow; log: LogEntry[]; onselect: (state: string) => void } = $props();

  const PAGE = 100;
  let listed = $state(PAGE);
  const { changes, diverged, calls } = $derived(
    whatIf(
      workflow,
      log.filter((entry) => entry.kind === 'step'),
    ),
  );

  function subjectOf({ input }: Difference): string {
    if (input.type === 'action') return summarize(input.action);
    return input.type === 'transition' ? input.event : input.type;
  }
</script>

{#snippet verdict(outcome: Outcome)}
  {const { word, tone } = $derived(VERDICTS[outcome.verdict])}
  <Badge {tone}>{word}{outcome.verdict === 'moved' ? ` to ${outcome.to}` : ''}</Badge>
{/snippet}

{#snippet item(difference: Difference)}
  {const { before, after, state } = $derived(difference)}
  <div class="difference stack">
    <span class="mono prose">{subjectOf(difference)}</span>
    <div class="row wrap small muted">
      {@render verdict(before)}<ArrowRight />{@render verdict(after)}
      <button class="truncate" onclick={() => onselect(state)}>in {state}</button>
    </div>
    {#if 'reason' in after}<p class="muted small prose">{after.reason}</p>{/if}
  </div>
{/snippet}

<Notice tone={changes.length > 0 || diverged ? 'waiting' : 'success'}>
  {changes.length > 0 ? count(changes.length) : 'None'} of {plural(calls, 'call')} would get another verdict{diverged
    ? ', up to the first move that differs'
    : ', and the run would take the same path'}.
</Notice>
{#each changes.slice(0, listed) as change (change.index)}{@render item(change)}{/each}
{#if changes.length > listed}<button class="btn" onclick={() => (listed += PAGE)}>Show more</button>{/if}
{#if diverged}
  <h2>Here the run would go another way</h2>
  {@render item(diverged)}
  <p class="muted small">What the agent would have done next cannot be known, so the replay stops.</p>
{/if}

<style>
  h2 {
    font-size: var(--text-md);
  }
  .difference {
    --gap: 0.35rem;
    padding-bottom: 0.75rem;
    border-bottom: 1px solid var(--border);
  }
  .difference button {
    padding: 0;
    border: 0;
    background: none;
    color: var(--accent);
    cursor: pointer;
  }
</style>
