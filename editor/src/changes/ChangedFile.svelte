<script lang="ts">
  import { AUTHOR_NOTES, explainMissingLines, type ReviewedFile } from '@statewright/api/evidence-text';
  import { untrack } from 'svelte';
  import Badge from '../ui/Badge.svelte';
  import Patch from './Patch.svelte';

  let { file, startsOpen }: { file: ReviewedFile; startsOpen: boolean } = $props();

  let open = $state(untrack(() => startsOpen));
  const note = $derived(explainMissingLines(file));
</script>

<details bind:open>
  <summary>
    <span class="name mono">{file.name}</span>
    <span class="facts small">
      <span class="toned" data-tone="success">+{file.added}</span>
      <span class="toned" data-tone="danger">−{file.removed}</span>
      {#if file.status !== 'modified'}<Badge>{file.status}</Badge>{/if}
      {#if file.role}<Badge tone={file.hasConcern ? 'waiting' : 'accent'}>{file.role}</Badge>{/if}
      {#if AUTHOR_NOTES[file.by]}<Badge tone="active">{AUTHOR_NOTES[file.by]}</Badge>{/if}
    </span>
  </summary>
  {#if open}
    {#if file.diff?.patch}<Patch patch={file.diff.patch} />{/if}
    {#if note}<p class="muted">{note}</p>{/if}
  {/if}
</details>

<style>
  details {
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--surface);
  }
  summary {
    padding: 0.5rem 0.625rem;
    border-radius: calc(var(--radius) - 1px);
    background: var(--surface-sunken);
  }
  [open] > summary {
    border-radius: calc(var(--radius) - 1px) calc(var(--radius) - 1px) 0 0;
  }
  .name {
    margin-right: 0.375rem;
    color: var(--text);
    overflow-wrap: anywhere;
  }
  .facts {
    display: inline-flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0.25rem 0.375rem;
  }
  p {
    padding: 0.5rem 0.625rem;
  }
</style>
