<!-- @component The history, newest first. A new request pushes the others down, so nothing is decided here. -->
<script lang="ts">
  import Loaded from '../shell/Loaded.svelte';
  import { createPagedQuery } from '../shell/queries.ts';
  import ShowMore from '../shell/ShowMore.svelte';
  import ApprovalCard from './ApprovalCard.svelte';
  import NoApprovals from './NoApprovals.svelte';

  const approvals = createPagedQuery('GET /api/approvals');
</script>

<Loaded query={approvals}>
  {#snippet children(items)}
    {#each items as approval (approval.approval_id)}
      <ApprovalCard {approval} readonly />
    {:else}
      <NoApprovals title="No requests yet" />
    {/each}
    <ShowMore query={approvals} />
  {/snippet}
</Loaded>
