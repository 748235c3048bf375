<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import Search from '@lucide/svelte/icons/search';
  import Upload from '@lucide/svelte/icons/upload';
  import Workflow from '@lucide/svelte/icons/workflow';
  import { importOnce } from '../shell/import-once.ts';
  import Loaded from '../shell/Loaded.svelte';
  import ImportFailed from '../shell/ImportFailed.svelte';
  import { createListQuery } from '../shell/queries.ts';
  import { route, setQuery } from '../shell/router.svelte.ts';
  import ActionsHead from '../ui/ActionsHead.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import Empty from '../ui/Empty.svelte';
  import Page from '../ui/Page.svelte';
  import NewWorkflow from './NewWorkflow.svelte';
  import WorkflowRow from './WorkflowRow.svelte';

  const VIEWS = [
    ['', 'All'],
    ['review', 'Needs review'],
    ['archived', 'Archived'],
  ] as const;

  const view = $derived(route.query('view') ?? '');
  const archived = $derived(String(view === 'archived'));
  const search = $derived(route.query('q') ?? '');
  let dialog = $state<'new' | 'import'>();
  const close = () => (dialog = undefined);
  // It brings the engine's parsers, which the list itself has no need of.
  const loadImport = importOnce(() => import('./ImportWorkflows.svelte'));

  const workflows = createListQuery('GET /api/workflows', () => ({ query: { archived } }));
  const shown = $derived(
    (workflows.data ?? []).filter(
      ({ name, description, needs_review }) =>
        (view !== 'review' || needs_review.length > 0) &&
        `${name} ${description ?? ''}`.toLowerCase().includes(search.trim().toLowerCase()),
    ),
  );
</script>

<Page title="Workflows" lead="What an agent may do in each phase of its work.">
  {#snippet actions()}
    <button class="btn" onclick={() => (dialog = 'import')}><Upload />Import</button>
    <button class="btn primary" onclick={() => (dialog = 'new')}><Plus />New workflow</button>
  {/snippet}
  <div class="row wrap" style:gap="0.75rem 1.5rem">
    <div class="tabs" style:flex="1 0 auto" role="group" aria-label="Show">
      {#each VIEWS as [id, label] (id)}
        <button aria-pressed={view === id} onclick={() => setQuery('view', id)}>{label}</button>
      {/each}
    </div>
    <input
      type="search"
      aria-label="Search workflows"
      placeholder="Search…"
      bind:value={() => search, (text) => setQuery('q', text)}
    />
  </div>
  <Loaded query={workflows}>
    <div class="card">
      {#if shown.length > 0}
        <table class="fixed">
          <thead>
            <tr>
              <th>Name</th>
              <th style:width="min(15rem, 34vw)">Status</th>
              <th class="wide-only" style:width="10rem">Changed</th>
              <ActionsHead />
            </tr>
          </thead>
          <tbody>
            {#each shown as workflow (workflow.name)}
              <WorkflowRow {workflow} />
            {/each}
          </tbody>
        </table>
      {:else if search}
        <Empty icon={Search} title="No workflow matches" />
      {:else if view === 'review'}
        <Empty icon={Workflow} title="Nothing needs review">
          <p>A workflow shows here when one that it invokes is published again.</p>
        </Empty>
      {:else if view === 'archived'}
        <Empty icon={Workflow} title="Nothing is archived">
          <p>An archived workflow keeps its history, but no new run starts in it.</p>
        </Empty>
      {:else}
        <Empty icon={Workflow} title="No workflow is in use">
          <p>
            Bring one back from <a href="/workflows?view=archived">the archive</a>, begin with a template, or
            import a file.
          </p>
          <button class="btn" onclick={() => (dialog = 'new')}>Browse the templates</button>
        </Empty>
      {/if}
    </div>
  </Loaded>
</Page>

{#if dialog === 'new'}
  <NewWorkflow onclose={close} />
{:else if dialog === 'import'}
  {#await loadImport() then { default: ImportWorkflows }}
    <ImportWorkflows onclose={close} />
  {:catch}
    <Dialog title="Import" onclose={close}><ImportFailed what="This dialog" /></Dialog>
  {/await}
{/if}

<style>
  @media (width <= 47.5em) {
    input {
      flex: 1 1 100%;
    }
  }
</style>
