<script lang="ts">
  import Entrance from '../account/Entrance.svelte';
  import JoinPage from '../account/JoinPage.svelte';
  import SignInPage from '../account/SignInPage.svelte';
  import { messageOf } from '../ui/errors.ts';
  import { theme } from '../ui/theme.svelte.ts';
  import Toasts from '../ui/Toasts.svelte';
  import { explainTruncated } from '../ui/truncated.ts';
  import { followHistory, followLink, route } from './router.svelte.ts';
  import { session } from './session.svelte.ts';
  import Shell from './Shell.svelte';

  const restored = session.restore();

  $effect.pre(() => {
    document.documentElement.dataset.theme = theme.current;
  });
</script>

<svelte:window
  onpopstate={followHistory}
  onclick={followLink}
  onstorage={session.follow}
  onpointerover={explainTruncated}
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
  <Entrance title="Statewright is not answering" lead={messageOf(error)}>
    <button class="btn primary" onclick={() => location.reload()}>Try again</button>
  </Entrance>
{/await}
<Toasts />
