<script lang="ts">
  import Activity from '@lucide/svelte/icons/activity';
  import Search from '@lucide/svelte/icons/search';
  import Loaded from '../shell/Loaded.svelte';
  import { createListQuery, createPagedQuery } from '../shell/queries.ts';
  import ShowMore from '../shell/ShowMore.svelte';
  import { paths } from '../shell/paths.ts';
  import { bindQuery, route } from '../shell/router.svelte.ts';
  import Empty from '../ui/Empty.svelte';
  import Page from '../ui/Page.svelte';
  import RunScope from './RunScope.svelte';
  import RunTable from './RunTable.svelte';
  import { readScope } from './scope.ts';
  import { isRunStatus, STATUSES } from './status.ts';

  const status = $derived(route.query('status'));
  const filter = $derived({
    workflow: route.query('workflow'),
    status: isRunStatus(status) ? status : undefined,
    branch: route.query('branch'),
    commit: route.query('commit'),
    ...readScope(),
    q: route.query('q')?.trim() || undefined,
  });

  const runs = createPagedQuery('GET /api/runs', () => ({ query: filter }));
  const workflows = createListQuery('GET /api/workflows');
  const names = $derived(new Set([...(workflows.data ?? []).map(({ name }) => name), filter.workflow]));

  const fields = { q: bindQuery('q'), workflow: bindQuery('workflow'), status: bindQuery('status') };
</script>

<Page title="Runs" lead="Each time an agent followed a workflow, as it happens.">
  {#snippet actions()}
    <a class="btn" href={paths.draftFromRuns(filter.workflow)}>Draft a workflow from runs</a>
    <a class="btn" href={filter.workflow ? paths.insights(filter.workflow) : '/insights'}>Insights</a>
  {/snippet}
  <div class="row wrap">
    <input
      type="search"
      maxlength="200"
      aria-label="Search runs"
      placeholder="Task, person, branch or run id…"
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
    <RunScope />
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
  @media (width <= 47.5em) {
    input {
      flex-basis: 100%;
    }
    select {
      flex: 1 1 40%;
      min-width: 0;
      max-width: none;
    }
  }
</style>
