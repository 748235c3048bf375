<script lang="ts">
  import { setQueryClientContext } from '@tanstack/svelte-query';
  import SignedOutLayout from '../account/SignedOutLayout.svelte';
  import JoinPage from '../account/JoinPage.svelte';
  import SignInPage from '../account/SignInPage.svelte';
  import { errorMessage } from '../ui/errors.ts';
  import { theme } from '../ui/theme.svelte.ts';
  import Toasts from '../ui/Toasts.svelte';
  import { addTooltipIfTruncated } from '../ui/truncated.ts';
  import { queryClient } from './query-client.ts';
  import { followHistory, followLink, route } from './router.svelte.ts';
  import { session } from './session.svelte.ts';
  import Shell from './Shell.svelte';

  setQueryClientContext(queryClient);
  const restored = session.restore();

  $effect.pre(() => {
    document.documentElement.dataset.theme = theme.current;
  });
</script>

<svelte:window
  onpopstate={followHistory}
  onclick={followLink}
  onstorage={session.onStorageChange}
  onpointerover={addTooltipIfTruncated}
/>

{#await restored then}
  {#if route.path === '/join'}
    {#key route.hash}<JoinPage token={route.hash} />{/key}
  {:else if session.me}
    <Shell me={session.me} />
  {:else}
    <SignInPage />
  {/if}
{:catch error}
  <SignedOutLayout title="Statewright is not answering" lead={errorMessage(error)}>
    <button class="btn primary" onclick={() => location.reload()}>Try again</button>
  </SignedOutLayout>
{/await}
<Toasts />
