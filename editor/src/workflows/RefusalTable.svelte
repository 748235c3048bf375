<!-- @component Refusals totalled by rule, and under each rule by state. -->
<script lang="ts">
  import type { WorkflowStats } from '@statewright/api';
  import { paths } from '../shell/paths.ts';
  import Bar from '../ui/Bar.svelte';
  import { formatCount } from '../ui/format.ts';

  let { name, refusals }: { name: string; refusals: WorkflowStats['refusals'] } = $props();
  const rules = $derived(
    [...new Set(refusals.map(({ rule }) => rule))]
      .map((rule) => ({ rule, states: refusals.filter((refusal) => refusal.rule === rule) }))
      .map(({ rule, states }) => ({ rule, states, total: states.reduce((sum, { count }) => sum + count, 0) }))
      .sort((a, b) => b.total - a.total),
  );
</script>

<table class="fixed">
  <thead>
    <tr><th>Rule, and where it refused</th><th style:width="28%">Refusals</th></tr>
  </thead>
  <tbody>
    {#each rules as { rule, states, total } (rule)}
      <tr>
        <td>
          <a href={paths.refusals(name, { rule })}><code>{rule}</code></a>
          {#each states as { state, count, example } (state)}
            <p class="small">
              <a href={paths.refusals(name, { rule, state })}>{formatCount(count)} in {state}</a> ·
              <a href={paths.refusals(name, { rule, state, allow: 'all' })}>Allow this from now on…</a>
            </p>
            <div class="muted small truncate">{example}</div>
          {/each}
        </td>
        <td><Bar tone="danger" share={total / (rules[0]?.total ?? 1)} label={formatCount(total)} /></td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  td {
    vertical-align: top;
  }

  p {
    margin-top: 0.375rem;
    overflow-wrap: anywhere;
  }
</style>
