<!-- @component Sends someone who has no key yet to connect an agent, and everyone else to the workflows. -->
<script lang="ts">
  import Loaded from '../shell/Loaded.svelte';
  import { createListQuery } from '../shell/queries.ts';
  import { navigate } from '../shell/router.svelte.ts';
  import { session } from '../shell/session.svelte.ts';

  const keys = createListQuery('GET /api/keys');

  $effect(() => {
    if (!keys.data) return;
    const hasKey = keys.data.some((key) => key.owner.id === session.me?.id && !key.revoked_at);
    navigate(hasKey ? '/workflows' : '/connect', { replace: true });
  });
</script>

<Loaded query={keys}><span></span></Loaded>
