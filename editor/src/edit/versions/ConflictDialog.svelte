<script lang="ts">
  import Dialog from '../../ui/Dialog.svelte';
  import { downloadJson } from '../../ui/download.ts';
  import { pluralize } from '../../ui/format.ts';
  import Notice from '../../ui/Notice.svelte';
  import Time from '../../ui/Time.svelte';
  import { showToast } from '../../ui/toasts.svelte.ts';
  import { getEditor } from '../editor.svelte.ts';

  import { mergeDefinitions } from '../merge/merge.ts';
  import type { Side } from '../merge/types.ts';
  import ClashChoice from './ClashChoice.svelte';
  import Diff from './Diff.svelte';

  const editor = getEditor();
  const { draft } = editor;
  const latest = $derived(editor.latest);
  const version = $derived(latest.version);
  /** By the index of the clash. They lapse when yet another version is saved. */
  let choices = $derived.by((): (Side | undefined)[] => {
    void version;
    return [];
  });
  const { merged, clashes, renames } = $derived(
    mergeDefinitions({ base: draft.base.definition, mine: draft.source, theirs: latest.definition }, choices),
  );
  const undecided = $derived(clashes.filter((_, index) => !choices[index]).length);

  function choose(index: number, side: Side) {
    choices = clashes.map((_, other) => (other === index ? side : choices[other]));
  }

  function combine() {
    const what =
      clashes.length > 0 ? 'The changes are combined as you chose' : 'Both sets of changes are in the editor';
    editor.continueWith(merged);
    showToast(`${what}. Look them over, then save.`);
  }

  function takeTheirs() {
    editor.continueWith(latest.definition);
    showToast(`This is version ${latest.version}. Undo brings back your changes.`);
  }
</script>

<Dialog title="Someone else saved first" width="44rem" onclose={() => (editor.conflict = false)}>
  <p>
    <strong>{latest.updated_by.name}</strong> saved version {latest.version}
    <Time at={latest.updated_at} />, while you were editing version {draft.base.version}. Your changes are not
    saved yet, and are still here. Theirs:
  </p>
  <Diff before={draft.base.definition} after={latest.definition} />
  {#if renames.length > 0}
    <p class="muted">
      Changes follow these renames: {renames.map(({ from, to }) => `${from} → ${to}`).join(', ')}.
    </p>
  {/if}
  {#if clashes.length > 0}
    <Notice tone="waiting">
      You both changed {pluralize(clashes.length, 'thing')}. To combine, choose what to keep.
    </Notice>
    {#each clashes as clash, index (index)}
      <ClashChoice
        {clash}
        colleague={latest.updated_by.name}
        choice={choices[index]}
        onchoose={(side) => choose(index, side)}
      />
    {/each}
  {/if}
  {#snippet footer()}
    <button class="btn" onclick={() => downloadJson(`${editor.name}.json`, draft.source)}>
      Export mine
    </button>
    <button class="btn" onclick={takeTheirs}>Take theirs</button>
    <button class="btn primary" disabled={undecided > 0} onclick={combine}>Combine both</button>
  {/snippet}
</Dialog>
