<!-- @component What the person should know before going on, most urgent first. -->
<script lang="ts">
  import { getEditor } from './editor.svelte.ts';
  import TemplateUpdate from './versions/TemplateUpdate.svelte';

  const editor = getEditor();
  const { draft } = editor;
  const latest = $derived(editor.latest);
</script>

{#if draft.storageFull}
  <p data-tone="danger" role="alert">
    The browser has no room to keep your changes. Save or export before you leave.
  </p>
{/if}
{#if draft.invalidJson !== undefined && editor.tab !== 'json'}
  <p class="row" data-tone="danger">
    <span class="grow">The JSON cannot be read, so this is the last version that could.</span>
    <button class="btn small" onclick={() => (editor.tab = 'json')}>Mend it</button>
    <button class="btn small" onclick={() => draft.setInvalidJson(undefined)}>Discard that text</button>
  </p>
{:else if latest.version > draft.base.version && !editor.saving}
  <p class="row" data-tone="waiting">
    <span class="grow">{latest.updated_by.name} has saved version {latest.version} since you began.</span>
    {#if draft.dirty}
      <button class="btn small" onclick={() => (editor.conflict = true)}>Compare</button>
    {:else}
      <button class="btn small" onclick={() => editor.continueWith(latest.definition)}>Open it</button>
    {/if}
  </p>
{:else if draft.hasOtherTabWork}
  <p class="row" data-tone="waiting">
    <span class="grow">You have other unsaved work on this workflow, from another tab. Both are kept.</span>
    <button class="btn small" disabled={draft.storageFull} onclick={() => draft.openOtherTabWork()}>
      Switch to it
    </button>
  </p>
{:else if latest.archived}
  <p data-tone="neutral">This workflow is archived, so no new run starts in it.</p>
{:else if latest.needs_review.length > 0}
  <p data-tone="waiting">
    Runs still use an older version of {latest.needs_review.join(', ')}. Publish to review what has changed
    and take it up.
  </p>
{:else if latest.template_update}
  <TemplateUpdate update={latest.template_update} />
{/if}

<style>
  p,
  :global(p.banner) {
    padding: 0.4rem 1rem;
    border-bottom: 1px solid var(--border);
    background: var(--tone-soft);
    color: var(--tone);
    overflow-wrap: anywhere;
  }
</style>
