<!-- @component The keys of the editing page. -->
<script lang="ts">
  import { getEditor } from './editor.svelte.ts';
  import { stateNames } from './model/edits.ts';

  let { onsave }: { onsave: () => void } = $props();
  const editor = getEditor();
  const { draft } = editor;

  const COMMANDS = {
    save: () => {
      // A name or a list item that is still being typed counts too.
      document.activeElement?.dispatchEvent(new Event('change', { bubbles: true }));
      onsave();
    },
    undo: () => draft.undo(),
    redo: () => draft.redo(),
    delete: () => draft.unreadable === undefined && editor.tab !== 'simulate' && editor.delete(),
    selectAll: () => editor.selectStates(stateNames(draft.definition)),
    deselect: () => editor.select(undefined),
  };

  /** Text fields and dialogs keep the keys that are theirs. */
  function commandOf({
    key,
    ctrlKey,
    metaKey,
    shiftKey,
    target,
  }: KeyboardEvent): keyof typeof COMMANDS | undefined {
    if (!(target instanceof Element) || document.querySelector('dialog[open], :popover-open'))
      return undefined;
    const letter = ctrlKey || metaKey ? key.toLowerCase() : undefined;
    if (letter === 's') return 'save';
    if (target.closest('input:not([type=checkbox]), textarea, [contenteditable]')) return undefined;
    if (letter === 'z') return shiftKey ? 'redo' : 'undo';
    if (letter === 'y') return 'redo';
    if (!target.closest('.graph')) return undefined;
    if (letter === 'a') return 'selectAll';
    if (key === 'Delete' || key === 'Backspace') return 'delete';
    return key === 'Escape' ? 'deselect' : undefined;
  }

  function press(event: KeyboardEvent) {
    const command = commandOf(event);
    if (!command) return;
    event.preventDefault();
    COMMANDS[command]();
  }
</script>

<svelte:window onkeydown={press} />
