export type Command = 'save' | 'undo' | 'redo' | 'delete' | 'deselect' | 'selectAll';

/** What a key means on the editing page. Text fields and dialogs keep the keys that are theirs. */
export function commandOf({ key, ctrlKey, metaKey, shiftKey, target }: KeyboardEvent): Command | undefined {
  if (!(target instanceof Element) || document.querySelector('dialog[open], :popover-open')) return undefined;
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
