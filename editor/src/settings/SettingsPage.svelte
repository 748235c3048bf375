<script lang="ts">
  import Lock from '@lucide/svelte/icons/lock';
  import { session } from '../shell/session.svelte.ts';
  import Empty from '../ui/Empty.svelte';
  import Page from '../ui/Page.svelte';
  import Account from './Account.svelte';
  import Audit from './Audit.svelte';
  import Backups from './Backups.svelte';
  import Keys from './Keys.svelte';
  import Upstreams from './Upstreams.svelte';
  import Users from './Users.svelte';
  import Webhooks from './Webhooks.svelte';

  const SECTIONS = [
    { path: 'keys', label: 'Keys', Section: Keys, admin: false },
    { path: 'users', label: 'Users', Section: Users, admin: true },
    { path: 'upstreams', label: 'Upstream servers', Section: Upstreams, admin: true },
    { path: 'webhooks', label: 'Webhooks', Section: Webhooks, admin: true },
    { path: 'audit', label: 'Audit record', Section: Audit, admin: true },
    { path: 'backups', label: 'Backups', Section: Backups, admin: true },
    { path: 'account', label: 'Your account', Section: Account, admin: false },
  ];

  let { name }: { name: string } = $props();
  const sections = $derived(SECTIONS.filter(({ admin }) => !admin || session.isAdmin));
  const current = $derived(sections.find(({ path }) => path === (name || 'keys')));
</script>

<Page title="Settings">
  <nav class="tabs" aria-label="Settings">
    {#each sections as { path, label } (path)}
      <a href="/settings/{path}" aria-current={path === current?.path ? 'page' : undefined}>{label}</a>
    {/each}
  </nav>
  {#if current}
    <current.Section />
  {:else}
    <Empty icon={Lock} title="These settings do not exist, or are for admins" />
  {/if}
</Page>

<style>
  nav {
    flex-wrap: wrap;
    row-gap: 0;
  }
</style>
