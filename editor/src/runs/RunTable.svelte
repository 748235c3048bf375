<script lang="ts">
  import type { RunSummary } from '@statewright/api';
  import { paths } from '../shell/paths.ts';
  import { formatCount, pluralize } from '../ui/format.ts';
  import Time from '../ui/Time.svelte';
  import RunLabels from './RunLabels.svelte';
  import RunStatus from './RunStatus.svelte';
  import { getProjectName } from './status.ts';

  let { runs }: { runs: RunSummary[] } = $props();

  const about = ({ task, project, repository, version }: RunSummary) =>
    [`v${version}`, project && getProjectName(project), repository?.branch, task].filter(Boolean).join(' · ');
</script>

<table class="fixed">
  <thead>
    <tr>
      <th>Workflow</th>
      <th style:width="min(11.5rem, 40vw)">Status</th>
      <th class="state" style:width="18%">State</th>
      <th class="wide-only" style:width="8rem">Calls</th>
      <th class="wide-only" style:width="9rem">Started</th>
    </tr>
  </thead>
  <tbody>
    {#each runs as run (run.id)}
      <tr class="linked">
        <td>
          <div class="row wrap" style:row-gap="0">
            <span class="truncate"><a class="whole" href={paths.run(run.id)}>{run.workflow}</a></span>
            <RunLabels {run} />
          </div>
          <div class="muted small truncate">{about(run)}</div>
          {#if run.ending}<div class="muted small truncate">{run.ending}</div>{/if}
          <div class="narrow-only muted small truncate"><Time at={run.started_at} /> · {run.owner.name}</div>
        </td>
        <td><RunStatus {run} /></td>
        <td class="state truncate">{run.state}</td>
        <td class="wide-only">
          {formatCount(run.calls)}
          {#if run.refusals}<div class="small toned" data-tone="danger">
              {pluralize(run.refusals, 'refusal')}
            </div>{/if}
        </td>
        <td class="wide-only">
          <Time at={run.started_at} />
          <div class="muted small truncate">{run.owner.name}</div>
        </td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  @media (width <= 70em) {
    .state {
      display: none;
    }
  }
</style>
