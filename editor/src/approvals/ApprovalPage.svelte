<script lang="ts">
  import Loaded from '../shell/Loaded.svelte';
  import { createApiQuery } from '../shell/queries.ts';
  import Page from '../ui/Page.svelte';
  import ApprovalCard from './ApprovalCard.svelte';

  let { id }: { id: string } = $props();
  const request = createApiQuery('GET /api/approvals/:id', () => ({ params: { id } }));
</script>

<Page title="Approval request" back={{ href: '/approvals', label: 'Approvals' }} narrow>
  <Loaded query={request}>
    {#snippet children(approval)}<ApprovalCard {approval} />{/snippet}
  </Loaded>
</Page>
