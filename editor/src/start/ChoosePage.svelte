<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import RunTable from '../runs/RunTable.svelte';
  import Loaded from '../shell/Loaded.svelte';
  import { paths } from '../shell/paths.ts';
  import { createApiQuery, createListQuery } from '../shell/queries.ts';
  import { session } from '../shell/session.svelte.ts';
  import Empty from '../ui/Empty.svelte';
  import { pluralize } from '../ui/format.ts';
  import Page from '../ui/Page.svelte';

  const workflows = createListQuery('GET /api/workflows');
  const startable = $derived(
    workflows.data?.flatMap(({ name, published }) =>
      published && !published.internal ? { name, ...published } : [],
    ) ?? [],
  );
  const recent = createApiQuery('GET /api/runs', () => ({
    query: { origin: 'editor' as const, owner: session.me?.id, limit: 5 },
  }));
</script>

<Page
  title="Start"
  lead="Choose a workflow and say what you want. A runner does the rest, and asks when it needs you."
>
  {#if recent.data?.items.length}
    <h2>Your latest</h2>
    <div class="card"><RunTable runs={recent.data.items} /></div>
    <h2>Workflows</h2>
  {/if}
  <Loaded query={workflows}>
    {#if startable.length > 0}
      <ul class="plain">
        {#each startable as { name, description, states } (name)}
          <li class="card padded linked">
            <div class="row">
              <span class="truncate grow"><a class="whole" href={paths.start(name)}>{name}</a></span>
              <Play class="muted" />
            </div>
            <p class="muted truncate-lines">{description || pluralize(states, 'state')}</p>
          </li>
        {/each}
      </ul>
    {:else}
      <div class="card">
        <Empty icon={Play} title="Nothing to start yet">
          <p>Published workflows show here. The homework template is a good first one.</p>
          <a class="btn" href="/workflows">Go to the workflows</a>
        </Empty>
      </div>
    {/if}
  </Loaded>
</Page>

<style>
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(min(17rem, 100%), 1fr));
    gap: 0.75rem;
  }
  li p {
    --lines: 3;
    margin-top: 0.25rem;
  }
  .card + h2 {
    margin-top: 0.75rem;
  }
</style>
