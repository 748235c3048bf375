<script lang="ts">
  import { getEdgeTarget } from '../../canvas/exits.ts';
  import { getAtPath } from '../../canvas/json.ts';
  import AddButton from '../controls/AddButton.svelte';
  import RemovableItem from '../controls/RemovableItem.svelte';
  import InlineFindings from '../controls/InlineFindings.svelte';
  import { getEditor } from '../editor.svelte.ts';
  import { moveItemUp, findUnplacedFindings } from '../forms/values.ts';
  import EdgeForm from './EdgeForm.svelte';
  import SelectionHeading from './SelectionHeading.svelte';

  let { from, event }: { from: string; event: string } = $props();
  const editor = getEditor();

  const path = $derived(['states', from, 'on', event]);
  const value = $derived(getAtPath(editor.draft.definition, ...path));
  const edges = $derived([value].flat());
  const commit = (next: unknown[]) => editor.set(path, next.length > 1 ? next : next[0]);
</script>

<div class="stack padded">
  <SelectionHeading state={from} {event} />
  {#if Array.isArray(value)}
    <p class="muted small">The first alternative whose guards pass is taken.</p>
    <InlineFindings
      findings={findUnplacedFindings(
        editor.findings,
        path,
        edges.map((_, index) => ({ path: [index] })),
      )}
    />
    {#each edges as edge, index (index)}
      <RemovableItem
        label="alternative {index + 1}"
        onremove={() => commit(edges.toSpliced(index, 1))}
        onraise={index > 0 ? () => commit(moveItemUp(edges, index)) : undefined}
      >
        <EdgeForm path={[...path, index]} {edge} />
      </RemovableItem>
    {/each}
  {:else}
    <EdgeForm {path} edge={value} />
  {/if}
  <AddButton noun="alternative" onclick={() => commit([...edges, getEdgeTarget(edges.at(-1)) ?? from])} />
</div>
