<script lang="ts">
  import Loaded from '../shell/Loaded.svelte';
  import { Resource } from '../shell/resource.svelte.ts';
  import { api } from '../shell/session.svelte.ts';
  import Page from '../ui/Page.svelte';
  import ApprovalCard from './ApprovalCard.svelte';

  let { id }: { id: string } = $props();
  const request = new Resource(
    () => api.request('GET /api/approvals/:id', { params: { id } }),
    (event) => event.type === 'approval' && event.approval.approval_id === id,
  );
</script>

<Page title="Approval request" back={{ href: '/approvals', label: 'Approvals' }} narrow>
  <Loaded resource={request}>
    {#snippet children(approval)}<ApprovalCard {approval} ondecided={request.refresh} />{/snippet}
  </Loaded>
</Page>
