<script lang="ts">
  import ChartBar from '@lucide/svelte/icons/chart-bar';
  import { STATUSES } from '../runs/status.ts';
  import Loaded from '../shell/Loaded.svelte';
  import { paths } from '../shell/paths.ts';
  import { Resource } from '../shell/resource.svelte.ts';
  import { api } from '../shell/session.svelte.ts';
  import Badge from '../ui/Badge.svelte';
  import Bar from '../ui/Bar.svelte';
  import Empty from '../ui/Empty.svelte';
  import { count, duration, plural } from '../ui/format.ts';
  import Page from '../ui/Page.svelte';

  let { name }: { name: string } = $props();
  const stats = new Resource(() => api.request('GET /api/workflows/:name/stats', { params: { name } }));
  const lead = $derived(stats.value?.runs ? `From the latest ${plural(stats.value.runs, 'run')}.` : null);
</script>

<Page title="Insights" {lead} back={{ href: paths.workflow(name), label: name }}>
  <Loaded resource={stats}>
    {#snippet children({ runs, statuses, refusals, states })}
      {const mostRefused = $derived(Math.max(...refusals.map(({ count }) => count)))}
      {const slowest = $derived(Math.max(...states.map(({ median_ms }) => median_ms)))}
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
              <strong>{count(statuses.find((tally) => tally.status === status)?.count ?? 0)}</strong>
              <Badge {tone} dot>{label}</Badge>
            </a>
          {/each}
        </div>

        <h2>Rules that refuse most</h2>
        <div class="card">
          {#if refusals.length === 0}
            <p class="padded muted">Nothing has been refused.</p>
          {:else}
            <table class="fixed">
              <thead>
                <tr>
                  <th>Rule</th><th>State</th><th class="wide-only example">Example</th><th>Refusals</th>
                </tr>
              </thead>
              <tbody>
                {#each refusals as refusal (refusal)}
                  <tr>
                    <td class="mono truncate">{refusal.rule}</td>
                    <td class="truncate">{refusal.state}</td>
                    <td class="wide-only muted truncate" title={refusal.example}>{refusal.example}</td>
                    <td>
                      <Bar tone="danger" share={refusal.count / mostRefused} label={count(refusal.count)} />
                    </td>
                  </tr>
                {/each}
              </tbody>
            </table>
          {/if}
        </div>

        <h2>Where runs stall</h2>
        <p class="muted">
          A run has stalled where it was paused or abandoned, or has been silent for an hour.
        </p>
        <div class="card">
          <table class="fixed">
            <thead>
              <tr>
                <th>State</th><th class="number">Visits</th><th class="number">Stalled</th><th>
                  Median stay
                </th>
              </tr>
            </thead>
            <tbody>
              {#each states.toSorted((a, b) => b.stalled - a.stalled || b.median_ms - a.median_ms) as row (row)}
                <tr>
                  <td class="truncate">{row.state}</td>
                  <td class="number">{count(row.visits)}</td>
                  <td class="number">
                    {#if row.stalled}<Badge tone="waiting">{count(row.stalled)}</Badge>{:else}0{/if}
                  </td>
                  <td>
                    <Bar tone="accent" share={row.median_ms / slowest} label={duration(row.median_ms)} />
                  </td>
                </tr>
              {/each}
            </tbody>
          </table>
        </div>
      {/if}
    {/snippet}
  </Loaded>
</Page>

<style>
  .tiles {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(8.5rem, 1fr));
    gap: 0.75rem;
  }
  .tiles a {
    color: var(--text);
    text-decoration: none;
  }
  .tiles a:hover {
    border-color: var(--border-strong);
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
  .example {
    width: 36%;
  }
</style>
