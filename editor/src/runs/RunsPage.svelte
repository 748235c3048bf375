<script lang="ts">
  import Activity from '@lucide/svelte/icons/activity';
  import Search from '@lucide/svelte/icons/search';
  import Loaded from '../shell/Loaded.svelte';
  import { createListQuery, createPagedQuery } from '../shell/queries.ts';
  import ShowMore from '../shell/ShowMore.svelte';
  import { paths } from '../shell/paths.ts';
  import { route, setQuery } from '../shell/router.svelte.ts';
  import { session } from '../shell/session.svelte.ts';
  import Empty from '../ui/Empty.svelte';
  import Page from '../ui/Page.svelte';
  import RunTable from './RunTable.svelte';
  import { isRunStatus, STATUSES } from './status.ts';

  const status = $derived(route.query('status'));
  const filter = $derived({
    workflow: route.query('workflow'),
    status: isRunStatus(status) ? status : undefined,
    owner: route.query('owner'),
    q: route.query('q')?.trim() || undefined,
  });

  const runs = createPagedQuery('GET /api/runs', () => ({ query: filter }));
  const workflows = createListQuery('GET /api/workflows');
  const names = $derived(new Set([...(workflows.data ?? []).map(({ name }) => name), filter.workflow]));

  const param = (name: string) => ({
    get value() {
      return route.query(name) ?? '';
    },
    set value(text) {
      setQuery(name, text);
    },
  });
  const fields = {
    q: param('q'),
    workflow: param('workflow'),
    status: param('status'),
    owner: param('owner'),
  };
</script>

<Page title="Runs" lead="Each time an agent followed a workflow, as it happens.">
  {#snippet actions()}
    {#if filter.workflow}<a class="btn" href={paths.insights(filter.workflow)}>Insights</a>{/if}
    <a class="btn" href={paths.draftFromRuns(filter.workflow)}>Draft a workflow from runs</a>
  {/snippet}
  <div class="row wrap">
    <input
      type="search"
      maxlength="200"
      aria-label="Search runs"
      placeholder="Workflow, state, project or task…"
      bind:value={fields.q.value}
    />
    <select aria-label="Workflow" bind:value={fields.workflow.value}>
      <option value="">All workflows</option>
      {#each names as name (name)}{#if name}<option value={name}>{name}</option>{/if}{/each}
    </select>
    <select aria-label="Status" bind:value={fields.status.value}>
      <option value="">Any status</option>
      {#each Object.entries(STATUSES) as [value, { label }] (value)}<option {value}>{label}</option>{/each}
    </select>
    <select aria-label="Owner" bind:value={fields.owner.value}>
      <option value="">Everyone's</option>
      <option value={session.me?.id}>Mine</option>
    </select>
  </div>
  <Loaded query={runs}>
    {#snippet children(items)}
      <div class="card">
        {#if items.length > 0}
          <RunTable runs={items} />
        {:else if Object.values(filter).some(Boolean)}
          <Empty icon={Search} title="No run matches">
            <a class="btn" href="/runs">Clear the filters</a>
          </Empty>
        {:else}
          <Empty icon={Activity} title="No runs yet">
            <p>A run appears here the moment an agent loads a workflow.</p>
            <a class="btn" href="/connect">Connect an agent</a>
          </Empty>
        {/if}
      </div>
      <ShowMore query={runs} />
    {/snippet}
  </Loaded>
</Page>

<style>
  input {
    flex: 1 1 16rem;
  }
  select {
    max-width: 14rem;
  }
  @media (max-width: 760px) {
    input,
    select:first-of-type {
      flex-basis: 100%;
    }
    select {
      flex: 1;
      max-width: none;
    }
  }
</style>
