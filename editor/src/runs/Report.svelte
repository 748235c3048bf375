<!-- @component Where a run's effort went. -->
<script lang="ts">
  import type { RunDetail } from '@statewright/api';
  import type { MovedBy, StateCost } from '@statewright/engine/internal';
  import Loaded from '../shell/Loaded.svelte';
  import { createApiQuery } from '../shell/queries.ts';
  import ValueList from '../ui/ValueList.svelte';
  import { formatCount } from '../ui/format.ts';
  import Notice from '../ui/Notice.svelte';
  import { MOVERS } from './rows.ts';

  let { run }: { run: RunDetail } = $props();
  const { id, status } = $derived(run);
  const report = createApiQuery('GET /api/runs/:id/report', () => ({ params: { id } }));

  // Only a run that came to its end has passed a state by.
  const unvisited = $derived(
    status === 'completed' ? 'skipped' : run.finished_at ? 'not reached' : 'not reached yet',
  );

  const describeMoves = (moves: Record<MovedBy, number>) =>
    Object.entries(moves)
      .flatMap(([mover, made]) => (made ? `${formatCount(made)} ${MOVERS[mover as MovedBy]}` : []))
      .join(', ') || 'none';
  const formatIfKnown = (value: number | null) => (value === null ? '–' : formatCount(value));
  const countTokens = ({ prompt_tokens, completion_tokens }: StateCost) =>
    prompt_tokens === null ? null : prompt_tokens + (completion_tokens ?? 0);
</script>

<div class="stack">
  {#if run.model === 'echo'}<Notice tone="accent">
      echo is no real model, so this run cost nothing.
    </Notice>{/if}
  <Loaded query={report}>
    {#snippet children({ states, total, reached, skipped, moves, tools })}
      {const modelKnown = $derived(total.model_calls !== null)}
      <ValueList
        values={{
          States: `${reached} reached, ${skipped} ${unvisited}`,
          Moves: describeMoves(moves),
          'Tools carried': `${tools.carried} of ${tools.all}, on average`,
          'Tool calls': `${formatCount(total.tool_calls)} allowed, ${formatCount(total.denied_calls)} refused`,
          'Model calls': modelKnown ? formatIfKnown(total.model_calls) : 'not reported by this host',
          Tokens:
            total.prompt_tokens === null
              ? undefined
              : `${formatIfKnown(total.prompt_tokens)} in, ${formatIfKnown(total.completion_tokens)} out`,
        }}
      />
      <table class="small">
        <thead>
          <tr>
            <th>State</th>
            <th class="number">Visits</th>
            <th class="number">Tools</th>
            <th class="number">Calls</th>
            {#if modelKnown}
              <th class="number">Model</th>
              <th class="number">Tokens</th>
            {:else}
              <th class="number">Refused</th>
            {/if}
          </tr>
        </thead>
        <tbody>
          {#each states.toSorted((a, b) => Math.sign(b.visits) - Math.sign(a.visits)) as row, index (index)}
            <tr class={{ muted: row.visits === 0 }}>
              <td class="prose">{row.workflow ? `${row.workflow} / ` : ''}{row.state}</td>
              {#if row.visits === 0}
                <td class="number nowrap" colspan={modelKnown ? 5 : 4}>
                  {unvisited}
                </td>
              {:else}
                <td class="number">{formatCount(row.visits)}</td>
                <td class="number">{row.tools}</td>
                <td class="number">{formatCount(row.tool_calls)}</td>
                {#if modelKnown}
                  <td class="number">{formatIfKnown(row.model_calls)}</td>
                  <td class="number">{formatIfKnown(countTokens(row))}</td>
                {:else}
                  <td class="number">{formatCount(row.denied_calls)}</td>
                {/if}
              {/if}
            </tr>
          {/each}
        </tbody>
      </table>
    {/snippet}
  </Loaded>
</div>

<style>
  th,
  td {
    padding: 0.4rem 0.5rem 0.4rem 0;
  }
</style>
