<script lang="ts">
  import { formatPath } from '@statewright/engine/internal';
  import Dialog from '../../ui/Dialog.svelte';
  import { downloadJson } from '../../ui/download.ts';
  import Notice from '../../ui/Notice.svelte';
  import Time from '../../ui/Time.svelte';
  import { showToast } from '../../ui/toasts.svelte.ts';
  import { getEditor } from '../editor.svelte.ts';
  import { mergeDefinitions } from '../model/merge.ts';
  import Diff from './Diff.svelte';

  const editor = getEditor();
  const { draft } = editor;
  const latest = $derived(editor.latest);
  const { merged, clashes } = $derived(
    mergeDefinitions(draft.base.definition, draft.definition, latest.definition),
  );

  function combine() {
    editor.continueWith(merged);
    showToast('Both sets of changes are in the editor. Look them over, then save.');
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
  {#if clashes.length > 0}
    <Notice tone="waiting">
      You both changed <code>{clashes.map((path) => formatPath([...path])).join(', ')}</code>. Combining keeps
      yours there; theirs stays in version {latest.version}.
    </Notice>
  {/if}
  {#snippet footer()}
    <button class="btn" onclick={() => downloadJson(`${editor.name}.json`, draft.definition)}>
      Export mine
    </button>
    <button class="btn" onclick={takeTheirs}>Take theirs</button>
    <button class="btn primary" onclick={combine}>Combine both</button>
  {/snippet}
</Dialog>
