<script lang="ts">
  import ChartBar from '@lucide/svelte/icons/chart-bar';
  import Loaded from '../shell/Loaded.svelte';
  import { createApiQuery } from '../shell/queries.ts';
  import { route, setQuery } from '../shell/router.svelte.ts';
  import Empty from '../ui/Empty.svelte';
  import { formatCount, pluralize } from '../ui/format.ts';
  import Page from '../ui/Page.svelte';
  import RunScope from './RunScope.svelte';
  import { formatDayBefore, formatWait, readScope } from './scope.ts';
  import TotalsTable from './TotalsTable.svelte';

  if (!route.query('since') && !route.query('until')) setQuery('since', formatDayBefore(7));
  const insights = createApiQuery('GET /api/insights', () => ({ query: readScope() }));

  function linkToRuns(more: Record<string, string>): string {
    const scope = ['repository', 'owner', 'since', 'until'].map((name) => [name, route.query(name) ?? '']);
    return `/runs?${new URLSearchParams({ ...Object.fromEntries(scope.filter(([, value]) => value)), ...more })}`;
  }
</script>

<Page title="Insights" lead="What the team's agents did, by the day on which each run started.">
  <div class="row wrap"><RunScope /></div>
  <Loaded query={insights}>
    {#snippet children({ total, workflows, people, repositories, complete })}
      {#if total.runs === 0}
        <div class="card"><Empty icon={ChartBar} title="No runs in this period" /></div>
      {:else}
        {#if !complete}
          <p class="muted">
            Only the newest {pluralize(total.runs, 'run')} are counted. Choose a shorter period.
          </p>
        {/if}
        <div class="tiles">
          {#each [['completed', 'Completed'], ['failed', 'Failed'], ['abandoned', 'Abandoned']] as const as [status, label] (status)}
            <a class="card padded" href={linkToRuns({ status })}>
              <strong>{formatCount(total[status])}</strong>{label}
            </a>
          {/each}
          <p class="card padded"><strong>{formatCount(total.sent_back)}</strong>Sent back</p>
          <p class="card padded"><strong>{formatCount(total.tests_weakened)}</strong>Tests weakened</p>
          <p class="card padded">
            <strong>{formatWait(total.waited_seconds)}</strong>Waited for people
          </p>
        </div>
        <TotalsTable
          title="Repository"
          rows={repositories.map(({ repository, ...totals }) => ({
            ...totals,
            label: repository ?? 'No remote',
            href: repository ? linkToRuns({ repository }) : undefined,
          }))}
        />
        <TotalsTable
          title="Workflow"
          rows={workflows.map(({ workflow, ...totals }) => ({
            ...totals,
            label: workflow,
            href: linkToRuns({ workflow }),
          }))}
        />
        <TotalsTable
          title="Person"
          rows={people.map(({ owner, ...totals }) => ({
            ...totals,
            label: owner.name,
            href: linkToRuns({ owner: owner.id }),
          }))}
        />
      {/if}
    {/snippet}
  </Loaded>
</Page>

<style>
  .tiles {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(9rem, 1fr));
    gap: 0.75rem;
  }
  a {
    color: var(--text);
    text-decoration: none;
  }
  strong {
    display: block;
    font-size: var(--text-xl);
  }
</style>
