<script lang="ts">
  import Activity from '@lucide/svelte/icons/activity';
  import CircleUser from '@lucide/svelte/icons/circle-user';
  import Inbox from '@lucide/svelte/icons/inbox';
  import Moon from '@lucide/svelte/icons/moon';
  import Play from '@lucide/svelte/icons/play';
  import Plug from '@lucide/svelte/icons/plug';
  import Search from '@lucide/svelte/icons/search';
  import Settings from '@lucide/svelte/icons/settings';
  import Sun from '@lucide/svelte/icons/sun';
  import Workflow from '@lucide/svelte/icons/workflow';
  import type { CurrentCredential } from '@statewright/api';
  import type { Component } from 'svelte';
  import { MediaQuery } from 'svelte/reactivity';
  import { theme } from '../ui/theme.svelte.ts';
  import GoTo from './GoTo.svelte';
  import { createApiQuery } from './queries.ts';
  import { route } from './router.svelte.ts';

  const MAX_COUNTED = 20;

  let { me, makeRoom = false }: { me: CurrentCredential; makeRoom?: boolean } = $props();
  const isWindowSmall = new MediaQuery('width < 64em');
  const slim = $derived(makeRoom || isWindowSmall.current);

  const pending = createApiQuery('GET /api/approvals', () => ({
    query: { status: 'pending' as const, limit: MAX_COUNTED },
  }));
  const waiting = $derived(pending.data?.next ? `${MAX_COUNTED}+` : pending.data?.items.length);
  const otherTheme = $derived(theme.current === 'dark' ? 'Light theme' : 'Dark theme');
  let searching = $state(false);

  function onkeydown(event: KeyboardEvent) {
    if (event.key !== 'k' || !(event.ctrlKey || event.metaKey) || event.defaultPrevented) return;
    event.preventDefault();
    searching = true;
  }
</script>

<svelte:window {onkeydown} />
{#if searching}<GoTo onclose={() => (searching = false)} />{/if}

{#snippet link(href: string, label: string, Icon: Component, count?: string | number, className?: string)}
  <a
    {href}
    class={className}
    title={slim ? label : undefined}
    aria-current={route.path.startsWith(href) ? 'page' : undefined}
  >
    <Icon /><span class="label truncate">{label}</span>
    {#if count}<span class="count">{count}<span class="visually-hidden"> waiting</span></span>{/if}
  </a>
{/snippet}

<nav aria-label="Main" class={{ slim }}>
  <a class="brand" href="/workflows"><img src="/icon.svg" alt="" /><span class="label">Statewright</span></a>
  {@render link('/workflows', 'Workflows', Workflow)}
  {@render link('/runs', 'Runs', Activity)}
  {@render link('/approvals', 'Approvals', Inbox, waiting)}
  {@render link('/start', 'Start', Play)}
  {@render link('/settings', 'Settings', Settings)}
  {@render link('/connect', 'Connect', Plug, undefined, 'narrow-only')}
  <div class="foot">
    <button title="Ctrl+K or ⌘K" aria-keyshortcuts="Control+K Meta+K" onclick={() => (searching = true)}>
      <Search /><span class="label">Go to…</span>
    </button>
    {@render link('/connect', 'Connect an agent', Plug)}
    <button title={slim ? otherTheme : undefined} onclick={theme.toggle}>
      {#if theme.current === 'dark'}<Sun />{:else}<Moon />{/if}<span class="label">{otherTheme}</span>
    </button>
    <a href="/settings/account" title={me.email}>
      <CircleUser /><span class="label truncate">{me.name}</span>
    </a>
  </div>
</nav>

<style>
  nav,
  .foot {
    display: flex;
    flex-direction: column;
    gap: 2px;
  }
  nav {
    flex: none;
    width: 13.5rem;
    padding: 0.625rem;
    border-right: 1px solid var(--border);
    background: var(--surface);
  }
  .foot {
    margin-top: auto;
  }
  a,
  button {
    position: relative;
    display: flex;
    align-items: center;
    gap: 0.625rem;
    height: 2.125rem;
    padding: 0 0.55rem;
    border: 0;
    border-radius: var(--radius);
    background: none;
    color: var(--text-muted);
    font-weight: 500;
    text-decoration: none;
    cursor: pointer;
  }
  a:not(.brand):hover,
  button:hover,
  [aria-current] {
    background: var(--hover);
    color: var(--text);
  }
  .brand {
    gap: 0.5rem;
    margin-bottom: 0.875rem;
    padding: 0 0.3rem;
    color: var(--text);
    font-size: 0.9375rem;
    font-weight: 600;
    letter-spacing: -0.015em;
  }
  img {
    width: 1.5rem;
    height: 1.5rem;
  }
  .count {
    min-width: 1.125rem;
    margin-left: auto;
    padding: 0 0.3rem;
    border-radius: 1rem;
    background: var(--waiting-solid);
    color: black;
    font-size: 0.6875rem;
    font-weight: 600;
    text-align: center;
  }
  @media (width > 47.5em) {
    .slim {
      width: 3.375rem;
    }
    .slim .label {
      position: absolute;
      width: 1px;
      overflow: hidden;
      clip-path: inset(50%);
      white-space: nowrap;
    }
    .slim .count {
      position: absolute;
      top: -0.2rem;
      right: -0.35rem;
    }
  }
  @media (width <= 47.5em) {
    nav {
      flex-direction: row;
      width: auto;
      padding: 0.25rem;
      border-top: 1px solid var(--border);
      border-right: 0;
    }
    .brand,
    .foot {
      display: none;
    }
    a {
      flex: 1;
      flex-direction: column;
      justify-content: center;
      gap: 0.125rem;
      min-width: 0;
      height: 3.125rem;
      padding: 0;
      font-size: 1rem;
    }
    .label {
      font-size: 0.6875rem;
    }
    .count {
      position: absolute;
      top: 0.125rem;
      left: 55%;
    }
  }
</style>
