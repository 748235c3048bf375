<script lang="ts">
  import Activity from '@lucide/svelte/icons/activity';
  import type { RunSummary } from '@statewright/api';
  import { draftWorkflow, type Definition } from '@statewright/engine/internal';
  import { createQuery, keepPreviousData } from '@tanstack/svelte-query';
  import Graph from '../canvas/Graph.svelte';
  import RunStatus from '../runs/RunStatus.svelte';
  import Loaded from '../shell/Loaded.svelte';
  import { paths } from '../shell/paths.ts';
  import { createPagedQuery } from '../shell/queries.ts';
  import { route, navigate } from '../shell/router.svelte.ts';
  import ShowMore from '../shell/ShowMore.svelte';
  import Empty from '../ui/Empty.svelte';
  import Field from '../ui/Field.svelte';
  import Form from '../ui/Form.svelte';
  import { pluralize } from '../ui/format.ts';
  import { createPlaceKeeper } from '../ui/keep-in-place.ts';
  import Notice from '../ui/Notice.svelte';
  import Page from '../ui/Page.svelte';
  import Time from '../ui/Time.svelte';
  import { createWorkflow } from '../workflows/create.ts';
  import OpenShellNotice from './OpenShellNotice.svelte';
  import { fetchRecordedRun } from './recorded-runs.ts';

  const runs = createPagedQuery('GET /api/runs', () => ({ query: { workflow: route.query('workflow') } }));
  const keepPlaces = createPlaceKeeper<RunSummary>(({ id }) => id);
  const rows = $derived(keepPlaces(runs.data?.filter(({ calls }) => calls > 0) ?? []));
  let chosenIds = $state<string[]>([]);
  let name = $state('');

  const chosen = $derived(rows.filter(({ id }) => chosenIds.includes(id)).map(({ item }) => item));
  const draft = createQuery(() => ({
    queryKey: ['GET /api/runs/:id/events', {}, chosen.map(({ id, seq }) => [id, seq])],
    async queryFn() {
      const recorded = await Promise.all(chosen.map(fetchRecordedRun));
      return draftWorkflow(recorded, recorded[0]?.children) ?? null;
    },
    placeholderData: keepPreviousData,
    staleTime: 'static',
  }));

  async function create(definition: Definition) {
    if (draft.isPlaceholderData) throw new Error('The runs are still being read. Try again in a moment.');
    await createWorkflow(name.trim(), definition);
    navigate(paths.workflow(name.trim()));
  }
</script>

<Page
  title="Draft a workflow from runs"
  lead="Tick runs that went as they should. The draft allows what they did, and little else."
  back={{ href: '/runs', label: 'Runs' }}
>
  <Loaded query={runs}>
    {#if rows.length === 0}
      <div class="card">
        <Empty icon={Activity} title="No run has made a call yet">
          <p>
            Publish a workflow whose Mode is “observe”, and work as usual in it. It records each call and
            refuses almost none.
          </p>
        </Empty>
      </div>
    {:else}
      <div class="side-by-side">
        <div class="stack">
          <ul class="card plain checklist" aria-label="Runs">
            {#each rows as { id, item: run } (id)}
              <li>
                <label class="row">
                  <input type="checkbox" value={id} bind:group={chosenIds} />
                  <span class="grow stack" style:--gap="0">
                    <span class="truncate">{run.task ?? run.workflow}</span>
                    <span class="muted small truncate">
                      {run.workflow} · {pluralize(run.calls, 'call')} · {run.owner.name} · <Time
                        at={run.started_at}
                      />
                    </span>
                  </span>
                  <RunStatus {run} />
                </label>
              </li>
            {/each}
          </ul>
          <ShowMore query={runs} />
        </div>
        <section class="card padded stack" aria-label="Draft" aria-busy={draft.isFetching}>
          <Loaded query={draft}>
            {#snippet children(made)}
              {#if made}
                <Form submit="Create the draft" onsubmit={() => create(made.definition)}>
                  <div class="preview"><Graph definition={made.definition} /></div>
                  {#if made.refusals.length === 0}
                    <Notice tone="success">
                      It replays {pluralize(made.logs.length, 'run')} with no refusal.
                    </Notice>
                  {:else}
                    <Notice tone="waiting">
                      It would still refuse {pluralize(made.refusals.length, 'step')} of these runs. The first:
                      {made.refusals[0]?.reason}
                    </Notice>
                  {/if}
                  <OpenShellNotice after={made.definition} />
                  <Field label="Name" hint="Nothing uses it until you publish it.">
                    <input required pattern=".*\S.*" maxlength="200" bind:value={name} />
                  </Field>
                </Form>
              {:else}
                <p class="muted">Tick a run in which a call was allowed to see the draft.</p>
              {/if}
            {/snippet}
          </Loaded>
        </section>
      </div>
    {/if}
  </Loaded>
</Page>

<style>
  .preview {
    height: 28rem;
    overflow: clip;
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }
</style>
