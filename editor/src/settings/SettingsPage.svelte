<script lang="ts">
  import Lock from '@lucide/svelte/icons/lock';
  import Empty from '../ui/Empty.svelte';
  import Page from '../ui/Page.svelte';
  import Account from './Account.svelte';
  import Audit from './Audit.svelte';
  import Backups from './Backups.svelte';
  import Keys from './Keys.svelte';
  import { listAllowedSections } from './sections.ts';
  import Upstreams from './Upstreams.svelte';
  import Users from './Users.svelte';
  import Webhooks from './Webhooks.svelte';

  const CONTENTS = {
    keys: Keys,
    users: Users,
    upstreams: Upstreams,
    webhooks: Webhooks,
    audit: Audit,
    backups: Backups,
    account: Account,
  };

  let { name }: { name: string } = $props();
  const sections = $derived(listAllowedSections());
  const current = $derived(sections.find(({ path }) => path === (name || 'keys')));
</script>

<Page title="Settings">
  <nav class="tabs" aria-label="Settings">
    {#each sections as { path, label } (path)}
      <a href="/settings/{path}" aria-current={path === current?.path ? 'page' : undefined}>{label}</a>
    {/each}
  </nav>
  {#if current}
    {const Content = $derived(CONTENTS[current.path])}
    <Content />
  {:else}
    <Empty icon={Lock} title="These settings do not exist, or are for admins" />
  {/if}
</Page>
