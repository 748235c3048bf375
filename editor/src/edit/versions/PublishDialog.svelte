<script lang="ts">
  import type { WorkflowDetail } from '@statewright/api';
  import { ApiError } from '@statewright/api/client';
  import { api, session } from '../../shell/session.svelte.ts';
  import Dialog from '../../ui/Dialog.svelte';
  import Form from '../../ui/Form.svelte';
  import { pluralize } from '../../ui/format.ts';
  import Notice from '../../ui/Notice.svelte';
  import Time from '../../ui/Time.svelte';
  import { showToast } from '../../ui/toasts.svelte.ts';
  import { getEditor } from '../editor.svelte.ts';
  import PublishReview from './PublishReview.svelte';

  let { published, onclose }: { published?: WorkflowDetail; onclose: () => void } = $props();
  const editor = getEditor();
  // Does not follow the page, so that what is signed cannot change unannounced while it is being read.
  let latest = $state.raw(editor.latest);

  const errors = $derived(
    latest.findings.filter(({ severity, code }) => severity === 'error' || code === 'missing_child'),
  );
  const warnings = $derived(latest.findings.filter(({ severity }) => severity === 'warning'));

  async function publish() {
    const { name, hash, version } = latest;
    try {
      await api.request('POST /api/workflows/:name/publish', { params: { name }, body: { hash } });
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 409)) throw error;
      await editor.refresh();
      latest = editor.latest;
      throw new Error(
        'It changed while you were reading, so nothing was published. What is shown now is the newer one.',
        { cause: error },
      );
    }
    await editor.refresh();
    showToast(`Version ${version} is published.`);
    onclose();
  }
</script>

{#snippet list(findings: typeof errors)}
  <ul class="small">
    {#each findings as { message, hint, path }, index (index)}<li>
        {message} <span class="muted">{hint} <code>{path}</code></span>
      </li>{/each}
  </ul>
{/snippet}

<Dialog title="Publish version {latest.version}" width="50rem" {onclose}>
  {#if latest.updated_by.id !== session.me?.id}
    <p class="muted">{latest.updated_by.name} saved this version <Time at={latest.updated_at} />.</p>
  {/if}
  {#if errors.length > 0}
    <Notice tone="danger">
      It cannot be published with {pluralize(errors.length, 'error')}. The draft is saved.
    </Notice>
    {@render list(errors)}
  {:else if latest.hash === latest.published?.hash}
    <p>
      There is nothing new to publish: runs already use these rules, as version {latest.published.version}.
    </p>
  {:else}
    <Form submit="Publish" onsubmit={publish} oncancel={onclose}>
      <PublishReview {latest} {published} />
      {#if warnings.length > 0}
        <details>
          <summary class="toned" data-tone="waiting">{pluralize(warnings.length, 'warning')}</summary>
          {@render list(warnings)}
        </details>
      {/if}
    </Form>
  {/if}
</Dialog>

<style>
  ul {
    margin: 0.25rem 0 0;
    padding-left: 1.1rem;
    overflow-wrap: anywhere;
  }
</style>
