<!-- @component A banner that offers the changes of a newer built-in template to a workflow that was edited from it. -->
<script lang="ts">
  import type { WorkflowDetail } from '@statewright/api';
  import { getBaseName, hashDefinition } from '@statewright/engine/internal';
  import Dialog from '../../ui/Dialog.svelte';
  import { pluralize } from '../../ui/format.ts';
  import Notice from '../../ui/Notice.svelte';
  import { showToast } from '../../ui/toasts.svelte.ts';
  import { getEditor } from '../editor.svelte.ts';
  import { mergeDefinitions } from '../merge/merge.ts';
  import Diff from './Diff.svelte';

  let { update }: { update: NonNullable<WorkflowDetail['template_update']> } = $props();
  const editor = getEditor();
  const storageKey = `statewright.declined-template.${editor.name}`;
  let declinedHash = $state(localStorage.getItem(storageKey));
  let isOpen = $state(false);

  const mine = $derived(editor.validatedDefinition);
  const { merged, clashes } = $derived(mergeDefinitions({ base: update.before, mine, theirs: update.after }));
  const isOffered = $derived(
    declinedHash !== hashDefinition(update.after) &&
      getBaseName(mine) === undefined &&
      hashDefinition(merged) !== hashDefinition(mine),
  );

  function accept() {
    editor.draft.change(merged);
    isOpen = false;
    showToast("The template's changes are in the editor. Look them over, then publish.");
  }

  function decline() {
    declinedHash = hashDefinition(update.after);
    isOpen = false;
    localStorage.setItem(storageKey, declinedHash);
  }
</script>

{#if isOffered}
  <p class="banner row" data-tone="active">
    <span class="grow">
      The built-in template “{editor.name}” has changed since this workflow was edited from it.
    </span>
    <button class="btn small" onclick={() => (isOpen = true)}>See what changed</button>
  </p>
{/if}
{#if isOpen}
  <Dialog title="A newer template" width="50rem" onclose={() => (isOpen = false)}>
    <p>Taking its changes would change this workflow as follows. Your own edits are kept.</p>
    <Diff before={mine} after={merged} />
    {#if clashes.length > 0}
      <Notice tone="waiting">
        In {pluralize(clashes.length, 'place')} the template changes what you changed too. Yours stays there.
      </Notice>
    {/if}
    {#snippet footer()}
      <button class="btn" onclick={decline}>Keep it as it is</button>
      <button class="btn primary" onclick={accept}>Take the changes</button>
    {/snippet}
  </Dialog>
{/if}
