<!-- @component Sends someone who has no key yet to connect an agent, and everyone else to the workflows. -->
<script lang="ts">
  import Loaded from '../shell/Loaded.svelte';
  import { Resource } from '../shell/resource.svelte.ts';
  import { navigate } from '../shell/router.svelte.ts';
  import { api, session } from '../shell/session.svelte.ts';

  const keys = new Resource(() => api.all('GET /api/keys'));

  $effect(() => {
    if (!keys.value) return;
    const hasKey = keys.value.some((key) => key.owner.id === session.me?.id && !key.revoked_at);
    navigate(hasKey ? '/workflows' : '/connect', { replace: true });
  });
</script>

<Loaded resource={keys}><span></span></Loaded>
