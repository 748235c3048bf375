<script lang="ts">
  import Loaded from '../shell/Loaded.svelte';
  import { paths } from '../shell/paths.ts';
  import { Resource } from '../shell/resource.svelte.ts';
  import { route } from '../shell/router.svelte.ts';
  import { api } from '../shell/session.svelte.ts';
  import { pluralize } from '../ui/format.ts';
  import Notice from '../ui/Notice.svelte';
  import Page from '../ui/Page.svelte';
  import StartForm from './StartForm.svelte';

  let { name }: { name: string } = $props();
  /** An author who comes from the canvas to try the flow means the latest version. */
  const trying = $derived(route.query('model') === 'echo');

  const runners = new Resource(() => api.all('GET /api/runners'));
  const chosen = new Resource(async () => {
    const params = { name };
    const latest = await api.request('GET /api/workflows/:name', { params });
    if (!latest.published || (trying && latest.unpublished_changes)) return { workflow: latest, draft: true };
    const query = { version: 'published' } as const;
    return { workflow: await api.request('GET /api/workflows/:name', { params, query }), draft: false };
  });
  const shown = $derived(chosen.value?.draft ? chosen.value.workflow : chosen.value?.workflow.published);
</script>

<Page title={name} lead={shown?.description} back={{ href: '/start', label: 'Start' }} narrow>
  <Loaded resource={chosen}>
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
          <StartForm {workflow} {draft} model={draft || trying ? 'echo' : ''} runners={runners.value} />
        </div>
      {/if}
    {/snippet}
  </Loaded>
</Page>
