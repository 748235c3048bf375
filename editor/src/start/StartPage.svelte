<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import Loaded from '../shell/Loaded.svelte';
  import { paths } from '../shell/paths.ts';
  import { createListQuery } from '../shell/queries.ts';
  import { route } from '../shell/router.svelte.ts';
  import { api } from '../shell/session.svelte.ts';
  import { pluralize } from '../ui/format.ts';
  import Notice from '../ui/Notice.svelte';
  import Page from '../ui/Page.svelte';
  import StartForm from './StartForm.svelte';

  let { name }: { name: string } = $props();
  /** An author who comes from the canvas to try the flow means the latest version. */
  const trying = $derived(route.query('model') === 'echo');

  const runners = createListQuery('GET /api/runners');
  const chosen = createQuery(() => ({
    queryKey: ['GET /api/workflows/:name', { params: { name } }, trying],
    queryFn: readVersion,
  }));

  async function readVersion() {
    const params = { name };
    const latest = await api.request('GET /api/workflows/:name', { params });
    if (!latest.published || (trying && latest.unpublished_changes)) return { workflow: latest, draft: true };
    const query = { version: 'published' } as const;
    return { workflow: await api.request('GET /api/workflows/:name', { params, query }), draft: false };
  }
  const shown = $derived(chosen.data?.draft ? chosen.data.workflow : chosen.data?.workflow.published);
</script>

<Page title={name} lead={shown?.description} back={{ href: '/start', label: 'Start' }} narrow>
  <Loaded query={chosen}>
    {#snippet children({ workflow, draft })}
      {#if draft && workflow.errors > 0}
        <Notice tone="danger">
          <p>
            This draft has {pluralize(workflow.errors, 'error')}. <a href={paths.workflow(name)}>Open it</a> to
            see.
          </p>
        </Notice>
      {:else}
        <div class="card padded">
          <StartForm {workflow} {draft} model={draft || trying ? 'echo' : ''} runners={runners.data} />
        </div>
      {/if}
    {/snippet}
  </Loaded>
</Page>
