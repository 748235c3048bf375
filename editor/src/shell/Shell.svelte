<script lang="ts">
  import Compass from '@lucide/svelte/icons/compass';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import type { CurrentCredential } from '@statewright/api';
  import { untrack } from 'svelte';
  import { on } from 'svelte/events';
  import SignInAgain from '../account/SignInAgain.svelte';
  import Empty from '../ui/Empty.svelte';
  import { errorMessage } from '../ui/errors.ts';
  import SkipLink from '../ui/SkipLink.svelte';
  import { connectStream, live } from './live.svelte.ts';
  import ImportFailed from './ImportFailed.svelte';
  import { createApiQuery } from './queries.ts';
  import { route } from './router.svelte.ts';
  import { matchRoute } from './routes.ts';
  import { restoreScroll } from './scroll.ts';
  import { session } from './session.svelte.ts';
  import Sidebar from './Sidebar.svelte';

  let { me }: { me: CurrentCredential } = $props();
  const path = $derived(route.path);
  const page = $derived(matchRoute(path));
  let main = $state<HTMLElement>();
  let incomplete = false;

  $effect(connectStream);

  // An admin may change this person's role while the tab is open.
  const account = createApiQuery('GET /api/me');
  $effect(() => {
    if (account.data) session.update(account.data);
  });
  // A file that failed to load is not asked for again, and other pages may share it, so the next page starts afresh.
  $effect(() => on(window, 'vite:preloadError', () => (incomplete = true)));
  $effect(() => {
    if (path && incomplete && !untrack(() => live.lost)) location.reload();
  });

  function begin(content: HTMLElement) {
    main = content;
    if (document.activeElement === document.body) content.focus({ preventScroll: true });
  }
</script>

{#snippet broken(error: unknown)}
  <Empty icon={TriangleAlert} title="This page could not be shown">
    <p>{errorMessage(error)}</p>
    <button class="btn" onclick={() => location.reload()}>Reload</button>
  </Empty>
{/snippet}

<div class="shell">
  <SkipLink label="Skip to content" to={main} />
  <Sidebar {me} makeRoom={page?.wide} />
  <div class="content">
    {#if live.lost && !session.expired}
      <p class="lost" role="status">
        The gateway cannot be reached, so this page may be behind. Reconnecting…
      </p>
    {/if}
    {#key path}
      <main tabindex="-1" {@attach begin} {@attach restoreScroll}>
        <svelte:boundary failed={broken}>
          {#if page}
            {#await page.load() then { default: Page }}
              <Page name={page.argument} id={page.argument} />
            {:catch}
              <ImportFailed what="This page" alone />
            {/await}
          {:else}
            <Empty icon={Compass} title="Not found">
              <p>There is no page at this address.</p>
              <a class="btn" href="/workflows">Go to the workflows</a>
            </Empty>
          {/if}
        </svelte:boundary>
      </main>
    {/key}
  </div>
</div>
{#if session.expired}<SignInAgain {me} />{/if}

<style>
  .shell {
    display: flex;
    height: 100dvh;
  }
  .content {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-width: 0;
    min-height: 0;
  }
  main {
    position: relative;
    flex: 1;
    min-height: 0;
    overflow: auto;
    outline: none;
  }
  .lost {
    padding: 0.375rem 1rem;
    background: var(--waiting-soft);
    color: var(--waiting);
    text-align: center;
  }
  @media (width <= 47.5em) {
    .shell {
      flex-direction: column-reverse;
    }
  }
</style>
