<!-- @component The requests that wait, oldest first. A decided one keeps its place until the page is left. -->
<script lang="ts">
  import type { ApprovalRequest } from '@statewright/api';
  import Loaded from '../shell/Loaded.svelte';
  import { createPagedQuery } from '../shell/queries.ts';
  import ShowMore from '../shell/ShowMore.svelte';
  import { createPlaceKeeper } from '../ui/keep-in-place.ts';
  import ApprovalCard from './ApprovalCard.svelte';
  import NoApprovals from './NoApprovals.svelte';

  const approvals = createPagedQuery('GET /api/approvals', () => ({
    query: { status: 'pending', order: 'oldest' } as const,
  }));
  const keepPlaces = createPlaceKeeper<ApprovalRequest>(({ approval_id }) => approval_id);
</script>

<Loaded query={approvals}>
  {#snippet children(items)}
    {#each keepPlaces(items) as { id, item, gone } (id)}
      <ApprovalCard approval={item} closed={gone} />
    {:else}
      <NoApprovals title="Nothing is waiting" />
    {/each}
    <ShowMore query={approvals} />
  {/snippet}
</Loaded>
