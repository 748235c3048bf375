<script lang="ts">
  import Trash from '@lucide/svelte/icons/trash-2';
  import { pluralize } from '../../ui/format.ts';
  import IconButton from '../controls/IconButton.svelte';
  import { getEditor } from '../editor.svelte.ts';

  let { states }: { states: string[] } = $props();
  const editor = getEditor();
</script>

<div class="stack padded">
  <div class="row">
    <h2 class="grow">{pluralize(states.length, 'state')}</h2>
    <IconButton
      icon={Trash}
      label="Delete these states"
      title="Delete (Del)"
      class="danger"
      onclick={() => editor.delete()}
    />
  </div>
  <p class="muted small">Drag one to move them all. Shift-click a state to add it or take it out.</p>
  <div class="row wrap">
    {#each states as state (state)}
      <button class="btn small" onclick={() => editor.select({ state })}>
        <span class="truncate">{state}</span>
      </button>
    {/each}
  </div>
</div>

<style>
  .wrap button {
    max-width: 100%;
  }
</style>
