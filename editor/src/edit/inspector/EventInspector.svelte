<script lang="ts">
  import { targetOf } from '../../canvas/exits.ts';
  import { get } from '../../canvas/json.ts';
  import AddButton from '../controls/AddButton.svelte';
  import Entry from '../controls/Entry.svelte';
  import Remarks from '../controls/Remarks.svelte';
  import { getEditor } from '../editor.svelte.ts';
  import { raised, unplaced } from '../forms/values.ts';
  import EdgeForm from './EdgeForm.svelte';
  import Heading from './Heading.svelte';

  let { from, event }: { from: string; event: string } = $props();
  const editor = getEditor();

  const path = $derived(['states', from, 'on', event]);
  const value = $derived(get(editor.draft.definition, ...path));
  const edges = $derived([value].flat());
  const commit = (next: unknown[]) => editor.set(path, next.length > 1 ? next : next[0]);
</script>

<div class="stack padded">
  <Heading state={from} {event} />
  {#if Array.isArray(value)}
    <p class="muted small">The first alternative whose guards pass is taken.</p>
    <Remarks
      findings={unplaced(
        editor.findings,
        path,
        edges.map((_, index) => ({ path: [index] })),
      )}
    />
    {#each edges as edge, index (index)}
      <Entry
        label="alternative {index + 1}"
        onremove={() => commit(edges.toSpliced(index, 1))}
        onraise={index > 0 ? () => commit(raised(edges, index)) : undefined}
      >
        <EdgeForm path={[...path, index]} {edge} />
      </Entry>
    {/each}
  {:else}
    <EdgeForm {path} edge={value} />
  {/if}
  <AddButton noun="alternative" onclick={() => commit([...edges, targetOf(edges.at(-1)) ?? from])} />
</div>
