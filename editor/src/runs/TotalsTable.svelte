<script lang="ts">
  import type { RunTotals } from '@statewright/api';
  import { formatCount, formatDuration } from '../ui/format.ts';

  let { title, rows }: { title: string; rows: (RunTotals & { label: string; href?: string })[] } = $props();
</script>

<div class="card">
  <table class="fixed">
    <thead>
      <tr>
        <th style:width="34%">{title}</th>
        <th>Runs</th>
        <th>Completed</th>
        <th class="wide-only">Abandoned</th>
        <th class="wide-only">Sent back</th>
        <th class="wide-only">Tests weakened</th>
        <th class="wide-only">Waited</th>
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
          <td class="wide-only">{formatDuration(row.waited_seconds * 1000)}</td>
        </tr>
      {/each}
    </tbody>
  </table>
</div>
