<script lang="ts">
  import Inbox from '@lucide/svelte/icons/inbox';
  import Loaded from '../shell/Loaded.svelte';
  import ShowMore from '../shell/ShowMore.svelte';
  import { Pages } from '../shell/resource.svelte.ts';
  import { route, setQuery } from '../shell/router.svelte.ts';
  import { api } from '../shell/session.svelte.ts';
  import Empty from '../ui/Empty.svelte';
  import Page from '../ui/Page.svelte';
  import ApprovalCard from './ApprovalCard.svelte';

  const all = $derived(route.query('view') === 'all');
  const approvals = new Pages(
    (paging) =>
      api.request('GET /api/approvals', { query: { ...paging, status: all ? undefined : 'pending' } }),
    ({ type }) => type === 'approval',
  );
</script>

<Page title="Approvals" narrow>
  <div class="tabs" role="group" aria-label="Show">
    <button aria-pressed={!all} onclick={() => setQuery('view', '')}>Waiting</button>
    <button aria-pressed={all} onclick={() => setQuery('view', 'all')}>All</button>
  </div>
  <Loaded resource={approvals}>
    {#snippet children({ items })}
      <!-- Oldest first, so that a new request never slides in under the reviewer's pointer. -->
      {#each all ? items : items.toReversed() as approval (approval.approval_id)}
        <ApprovalCard {approval} ondecided={approvals.refresh} />
      {:else}
        <div class="card">
          <Empty icon={Inbox} title={all ? 'No requests yet' : 'Nothing is waiting'}>
            <p>When a run reaches an approval gate, its request appears here at once.</p>
          </Empty>
        </div>
      {/each}
      <ShowMore pages={approvals} />
    {/snippet}
  </Loaded>
</Page>
