<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import { SvelteMap } from 'svelte/reactivity';
  import Loaded from '../shell/Loaded.svelte';
  import { paths } from '../shell/paths.ts';
  import { createApiQuery } from '../shell/queries.ts';
  import { route } from '../shell/router.svelte.ts';
  import { api } from '../shell/session.svelte.ts';
  import Notice from '../ui/Notice.svelte';
  import Page from '../ui/Page.svelte';
  import AttemptLine from './AttemptLine.svelte';
  import ProposalPanel from './ProposalPanel.svelte';
  import { fetchRecordedRun } from './recorded-runs.ts';
  import type { AttemptGroup } from './refusals.ts';
  import { groupAttempts } from './refusals.ts';

  /** As many as Insights counts. Of those without a refusal, the newest few show what a change would newly refuse. */
  const RECENT_RUNS = 200;
  const RUNS_WITHOUT_REFUSALS = 20;

  let { name }: { name: string } = $props();
  const [rule, where, runId, seq] = $derived(['rule', 'state', 'run', 'seq'].map(route.query));

  async function readRuns() {
    const { items } = await api.request('GET /api/runs', { query: { workflow: name, limit: RECENT_RUNS } });
    const wanted = items.filter(({ refusals }, index) => refusals > 0 || index < RUNS_WITHOUT_REFUSALS);
    if (runId && !wanted.some(({ id }) => id === runId))
      wanted.push(await api.request('GET /api/runs/:id', { params: { id: runId } }));
    return { runs: wanted.length, groups: groupAttempts(await Promise.all(wanted.map(fetchRecordedRun))) };
  }

  // Read once, so that no row moves or joins the choice while the person is deciding.
  const recent = createQuery(() => ({
    queryKey: ['GET /api/runs', {}, name, runId],
    queryFn: readRuns,
    staleTime: 'static',
  }));
  const latest = createApiQuery('GET /api/workflows/:name', () => ({ params: { name } }));

  const listed = $derived(
    recent.data?.groups.filter(
      ({ refusal, state }) =>
        refusal && refusal.rule === (rule ?? refusal.rule) && state === (where ?? state),
    ) ?? [],
  );
  const ticks = new SvelteMap<string, boolean>();
  const isAskedFor = ({ attempts }: AttemptGroup) =>
    runId
      ? attempts.some((one) => one.run === runId && String(one.seq) === seq)
      : route.query('allow') === 'all';
  const chosen = $derived(listed.filter((group) => ticks.get(group.key) ?? isAskedFor(group)));
</script>

<Page
  title="Refusals"
  lead="Tick what should be allowed from now on. You get the narrowest change that does it, as a draft."
  back={{ href: paths.insights(name), label: `Insights of ${name}` }}
>
  <Loaded query={recent}>
    {#snippet children({ runs, groups })}
      <div class="side-by-side">
        <ul class="card plain checklist" aria-label="Refusals">
          {#each listed as group (group.key)}
            <li>
              <label class="row">
                <input
                  type="checkbox"
                  checked={chosen.includes(group)}
                  onchange={({ currentTarget }) => ticks.set(group.key, currentTarget.checked)}
                />
                <AttemptLine {group} />
              </label>
            </li>
          {:else}
            <li class="padded muted">Nothing like this was refused in recent runs.</li>
          {/each}
        </ul>
        <section class="card padded stack" aria-label="Proposed change">
          <h2>Allow this from now on</h2>
          <Loaded query={latest}>
            {#snippet children(detail)}
              {#if detail.errors > 0}
                <Notice tone="waiting">
                  The latest draft has errors. <a href={paths.workflow(name)}>Mend them</a> first.
                </Notice>
              {:else if chosen.length > 0}
                <ProposalPanel latest={detail} {chosen} all={groups} {runs} />
              {:else}
                <p class="muted">Tick a refusal to see the change.</p>
              {/if}
            {/snippet}
          </Loaded>
        </section>
      </div>
    {/snippet}
  </Loaded>
</Page>
