<script lang="ts">
  import ChartBar from '@lucide/svelte/icons/chart-bar';
  import { STATUSES } from '../runs/status.ts';
  import Loaded from '../shell/Loaded.svelte';
  import { paths } from '../shell/paths.ts';
  import { createApiQuery } from '../shell/queries.ts';
  import Badge from '../ui/Badge.svelte';
  import Empty from '../ui/Empty.svelte';
  import { formatCount, pluralize } from '../ui/format.ts';
  import Page from '../ui/Page.svelte';
  import RefusalTable from './RefusalTable.svelte';
  import StallTable from './StallTable.svelte';

  let { name }: { name: string } = $props();
  const stats = createApiQuery('GET /api/workflows/:name/stats', () => ({ params: { name } }));
  const lead = $derived(stats.data?.runs ? `From ${pluralize(stats.data.runs, 'recent run')}.` : null);
</script>

<Page title="Insights" {lead} back={{ href: paths.workflow(name), label: name }}>
  <Loaded query={stats}>
    {#snippet children({ runs, statuses, refusals, states })}
      {#if runs === 0}
        <div class="card">
          <Empty icon={ChartBar} title="No runs yet">
            <p>Once agents use this workflow, you see here which rules refuse most and where runs stall.</p>
          </Empty>
        </div>
      {:else}
        <div class="tiles">
          {#each Object.entries(STATUSES) as [status, { label, tone }] (status)}
            <a class="card padded" href="{paths.runsOf(name)}&status={status}">
              <strong>{formatCount(statuses.find((tally) => tally.status === status)?.count ?? 0)}</strong>
              <Badge {tone} dot>{label}</Badge>
            </a>
          {/each}
        </div>

        <h2>Rules that refuse most</h2>
        <div class="card">
          {#if refusals.length === 0}
            <p class="padded muted">Nothing has been refused.</p>
          {:else}
            <RefusalTable {name} {refusals} />
          {/if}
        </div>

        <h2>Where runs stall</h2>
        <p class="muted">
          A run has stalled where it was paused or abandoned, or has been silent for an hour.
        </p>
        <div class="card">
          <StallTable {states} />
        </div>
      {/if}
    {/snippet}
  </Loaded>
</Page>

<style>
  .tiles {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(8.25rem, 1fr));
    gap: 0.75rem;
  }
  .tiles a {
    color: var(--text);
    text-decoration: none;
  }
  .tiles a:hover {
    border-color: var(--border-strong);
  }
  @media (width <= 47.5em) {
    .tiles {
      grid-template-columns: repeat(auto-fit, minmax(6.625rem, 1fr));
      gap: 0.5rem;
    }
    .tiles a {
      padding: 0.5rem;
    }
  }
  strong {
    display: block;
    font-size: var(--text-xl);
  }
  h2 {
    margin: 1rem 0 -0.25rem;
  }
  h2 + p {
    margin: -0.5rem 0 -0.25rem;
  }
</style>
