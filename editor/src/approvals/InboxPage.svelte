<script lang="ts">
  import { route, setQuery } from '../shell/router.svelte.ts';
  import Page from '../ui/Page.svelte';
  import AllApprovals from './AllApprovals.svelte';
  import WaitingApprovals from './WaitingApprovals.svelte';

  const all = $derived(route.query('view') === 'all');
</script>

<Page title="Approvals" narrow>
  <div class="tabs" role="group" aria-label="Show">
    <button aria-pressed={!all} onclick={() => setQuery('view', '')}>Waiting</button>
    <button aria-pressed={all} onclick={() => setQuery('view', 'all')}>All</button>
  </div>
  {#if all}<AllApprovals />{:else}<WaitingApprovals />{/if}
</Page>
