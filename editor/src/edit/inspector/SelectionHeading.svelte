<!-- @component The name of the selected state or event, and the way back up. -->
<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import Trash from '@lucide/svelte/icons/trash-2';
  import type { Selection } from '../../canvas/links.ts';
  import IconButton from '../controls/IconButton.svelte';
  import NameInput from '../controls/NameInput.svelte';
  import { getEditor } from '../editor.svelte.ts';

  let { state, event }: Selection = $props();
  const editor = getEditor();
  const noun = $derived(event === undefined ? 'State' : 'Event');
</script>

<div class="heading">
  <nav class="row muted small" aria-label="Selection">
    <button onclick={() => editor.select(undefined)}>Workflow</button>
    {#if event !== undefined}
      <ChevronRight /><button class="truncate" onclick={() => editor.select({ state })}>{state}</button>
    {/if}
    <ChevronRight /><span>{noun}</span>
  </nav>
  <div class="row">
    <NameInput
      path={event === undefined ? ['states'] : ['states', state, 'on']}
      name={event ?? state}
      label="{noun} name"
      offered={editor.focusName}
    />
    <IconButton
      icon={Trash}
      label="Delete {noun.toLowerCase()}"
      title="Delete (Del)"
      class="danger"
      onclick={() => editor.delete({ state, event })}
    />
  </div>
</div>

<style>
  nav {
    gap: 0.15rem;
    margin-bottom: 0.4rem;
  }
  nav button {
    padding: 0;
    border: 0;
    background: none;
    color: var(--accent);
    cursor: pointer;
  }
  div.row {
    align-items: start;
  }
</style>
