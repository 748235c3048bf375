<!-- @component Replays a recorded run against the draft, and lists what would be judged differently. -->
<script lang="ts">
  import type { Workflow } from '@statewright/engine/internal';
  import Loaded from '../shell/Loaded.svelte';
  import { paths } from '../shell/paths.ts';
  import { createApiQuery } from '../shell/queries.ts';
  import { route, setQuery } from '../shell/router.svelte.ts';
  import { api } from '../shell/session.svelte.ts';
  import { errorMessage } from '../ui/errors.ts';
  import Field from '../ui/Field.svelte';
  import { pluralize } from '../ui/format.ts';
  import Notice from '../ui/Notice.svelte';
  import Differences from './Differences.svelte';

  let { name, workflow, onselect }: { name: string; workflow: Workflow; onselect: (state: string) => void } =
    $props();

  const RECENT_RUNS = 50;
  const runs = createApiQuery('GET /api/runs', () => ({ query: { workflow: name, limit: RECENT_RUNS } }));
  const asked = $derived(route.query('whatif'));
  // The run that was newest at first stays chosen when others start.
  let firstSeen = $state<string>();
  $effect.pre(() => {
    if (firstSeen === undefined) firstSeen = runs.data?.items[0]?.id;
  });
  const id = $derived(asked ?? firstSeen);

  const when = (time: string | number) =>
    new Date(time).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' });
</script>

<div class="panel stack padded">
  <Loaded query={runs}>
    {#snippet children({ items })}
      {#if id === undefined}
        <p class="muted">
          Once this workflow has been run, you can replay that run here against your changes and see which
          calls they would have judged differently.
        </p>
      {:else}
        <Field label="Replay this run against the draft">
          <select value={id} onchange={({ currentTarget }) => setQuery('whatif', currentTarget.value)}>
            {#if !items.some((run) => run.id === id)}<option value={id}>An earlier run</option>{/if}
            {#each items as run (run.id)}
              <option value={run.id}>
                {when(run.started_at)}, {run.status}, {pluralize(run.calls, 'call')}, {run.owner.name}
              </option>
            {/each}
          </select>
        </Field>
        {#await api.all('GET /api/runs/:id/events', { params: { id } })}
          <p class="muted">Reading the run…</p>
        {:then log}
          <Differences {workflow} {log} {onselect} />
          <a href={paths.run(id)}>Open the run</a>
        {:catch error}
          <Notice tone="danger">{errorMessage(error)}</Notice>
        {/await}
      {/if}{/snippet}
  </Loaded>
</div>

<style>
  .panel {
    overflow-y: auto;
  }
</style>
