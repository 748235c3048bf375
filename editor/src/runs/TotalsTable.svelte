<script lang="ts">
  import type { RunTotals } from '@statewright/api';
  import { formatCount } from '../ui/format.ts';
  import { formatWait } from './scope.ts';

  let { title, rows }: { title: string; rows: (RunTotals & { label: string; href?: string })[] } = $props();
</script>

<div class="card">
  <table class="fixed">
    <thead>
      <tr>
        <th>{title}</th>
        <th style:width="4rem">Runs</th>
        <th style:width="6.5rem">Completed</th>
        <th class="wide-only" style:width="6.5rem">Abandoned</th>
        <th class="wide-only" style:width="6rem">Sent back</th>
        <th class="wide-only" style:width="8.5rem">Tests weakened</th>
        <th class="wide-only" style:width="6.5rem">Waited</th>
      </tr>
    </thead>
    <tbody>
      {#each rows as row (row.href)}
        <tr>
          <td class="truncate" title={row.label}>
            {#if row.href}<a href={row.href}>{row.label}</a>{:else}{row.label}{/if}
          </td>
          <td>{formatCount(row.runs)}</td>
          <td>{formatCount(row.completed)}</td>
          <td class="wide-only">{formatCount(row.abandoned)}</td>
          <td class="wide-only">{formatCount(row.sent_back)}</td>
          <td class="wide-only">{formatCount(row.tests_weakened)}</td>
          <td class="wide-only">{formatWait(row.waited_seconds)}</td>
        </tr>
      {/each}
    </tbody>
  </table>
</div>
