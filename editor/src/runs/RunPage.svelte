<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import { untrack } from 'svelte';
  import Loaded from '../shell/Loaded.svelte';
  import { api } from '../shell/session.svelte.ts';
  import { RunLog } from './run-log.svelte.ts';
  import RunView from './RunView.svelte';

  let { id }: { id: string } = $props();
  const params = $derived({ id });
  let known: RunLog | undefined;

  async function read() {
    if (!known) {
      const versions = await api.request('GET /api/runs/:id/definition', { params });
      known ??= new RunLog(versions);
    }
    const history = known;
    const query = { cursor: String(untrack(() => history.length)) };
    const [detail, entries] = await Promise.all([
      api.request('GET /api/runs/:id', { params }),
      api.all('GET /api/runs/:id/events', { params, query }),
    ]);
    history.append(entries);
    return { detail, history };
  }

  const run = createQuery(() => ({ queryKey: ['GET /api/runs/:id', { params }, 'with log'], queryFn: read }));
</script>

<div>
  <Loaded query={run}>
    {#snippet children({ detail, history })}<RunView run={detail} {history} />{/snippet}
  </Loaded>
</div>

<style>
  div {
    display: flex;
    flex-direction: column;
    min-height: 100%;
  }
  div > :global([role='alert']) {
    margin: 1rem;
  }
  @media (width > 60em) {
    div {
      height: 100%;
    }
  }
</style>
