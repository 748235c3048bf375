<script lang="ts">
  import type { LogEntry } from '@statewright/api';
  import { replayWhatIf, type Workflow } from '@statewright/engine/internal';
  import { formatCount, pluralize } from '../ui/format.ts';
  import Notice from '../ui/Notice.svelte';
  import { groupSimilarDifferences } from './similar-differences.ts';
  import DifferenceGroup from './DifferenceGroup.svelte';

  let {
    workflow,
    log,
    onselect,
  }: { workflow: Workflow; log: LogEntry[]; onselect: (state: string) => void } = $props();

  const {
    changes,
    diverged,
    calls,
    brokenRules = [],
  } = $derived(
    replayWhatIf(
      workflow,
      log.filter((entry) => entry.kind === 'step'),
    ),
  );
</script>

<Notice tone={changes.length + brokenRules.length > 0 || diverged ? 'waiting' : 'success'}>
  {changes.length > 0 ? formatCount(changes.length) : 'None'} of {pluralize(calls, 'call')} would get another verdict{diverged
    ? ', up to the first move that differs'
    : ', and the run would take the same path'}.
</Notice>
{#each brokenRules as { index, state, rules, paths } (index)}
  <p class="small prose">
    In {state}, a command would still run, but its change to <code>{paths.join(', ')}</code> would break
    <code>{rules.join(', ')}</code>.
  </p>
{/each}
{#if diverged}
  <h2>Here the run would go another way</h2>
  <p class="muted small">What the agent would have done next cannot be known, so the replay stops.</p>
  <DifferenceGroup group={[diverged]} {onselect} />
  {#if changes.length > 0}<h2>Calls before that</h2>{/if}
{/if}
{#each groupSimilarDifferences(changes) as group (group[0].index)}<DifferenceGroup
    {group}
    {onselect}
  />{/each}

<style>
  h2 {
    font-size: var(--text-md);
  }
  h2 + p {
    margin-top: -0.5rem;
  }
</style>
