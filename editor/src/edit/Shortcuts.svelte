<!-- @component The keys of the editing page. -->
<script lang="ts">
  import { getEditor } from './editor.svelte.ts';
  import { listStateNames } from './model/edits.ts';

  let { onsave }: { onsave: () => void } = $props();
  const editor = getEditor();
  const { draft } = editor;

  function remove() {
    const focused = document.activeElement;
    if (draft.invalidJson !== undefined || editor.tab === 'simulate' || !(focused instanceof HTMLElement))
      return;
    // With one thing focused and another selected, either may be meant. A second press is then certain.
    if (focused.ariaPressed === 'false' && editor.group.length === 0) return focused.click();
    focused.closest<HTMLElement>('.graph')?.focus();
    editor.delete();
  }

  const COMMANDS = {
    save: () => {
      // A name or a list item that is still being typed counts too.
      document.activeElement?.dispatchEvent(new Event('change', { bubbles: true }));
      onsave();
    },
    undo: () => draft.undo(),
    redo: () => draft.redo(),
    remove,
    rename: () => editor.selection && editor.select(editor.selection, { focusName: true }),
    selectAll: () => editor.selectStates(listStateNames(draft.definition)),
    deselect: () => editor.select(undefined),
  };

  /** Text fields and dialogs keep the keys that are theirs. */
  function findCommand({
    key,
    ctrlKey,
    metaKey,
    shiftKey,
    target,
  }: KeyboardEvent): keyof typeof COMMANDS | undefined {
    if (!(target instanceof Element) || document.querySelector('dialog[open], [popover]:popover-open'))
      return undefined;
    const letter = ctrlKey || metaKey ? key.toLowerCase() : undefined;
    if (letter === 's') return 'save';
    if (target.closest('input:not([type=checkbox], [data-untouched]), textarea, [contenteditable]'))
      return undefined;
    if (letter === 'z') return shiftKey ? 'redo' : 'undo';
    if (letter === 'y') return 'redo';
    if (!target.closest('.graph')) return undefined;
    if (letter === 'a') return 'selectAll';
    if (key === 'Delete' || key === 'Backspace') return 'remove';
    if (key === 'F2') return 'rename';
    return key === 'Escape' ? 'deselect' : undefined;
  }

  function press(event: KeyboardEvent) {
    const command = findCommand(event);
    if (!command) return;
    event.preventDefault();
    COMMANDS[command]();
  }
</script>

<svelte:window onkeydown={press} />
