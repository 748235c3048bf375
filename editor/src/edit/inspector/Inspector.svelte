<script lang="ts">
  import { getEditor } from '../editor.svelte.ts';
  import EventInspector from './EventInspector.svelte';
  import GroupInspector from './GroupInspector.svelte';
  import StateInspector from './StateInspector.svelte';
  import WorkflowInspector from './WorkflowInspector.svelte';

  const editor = getEditor();
  const selection = $derived(editor.selection);
</script>

{#key editor.selectionCount}
  <div class="inspector" inert={editor.draft.invalidJson !== undefined}>
    {#if editor.group.length > 0}
      <GroupInspector states={editor.group} />
    {:else if !selection}
      <WorkflowInspector />
    {:else if selection.event === undefined}
      <StateInspector name={selection.state} />
    {:else}
      <EventInspector from={selection.state} event={selection.event} />
    {/if}
  </div>
{/key}

<style>
  .inspector {
    position: relative;
    height: 100%;
    overflow-y: auto;
  }
  [inert] {
    opacity: 0.5;
  }
</style>
