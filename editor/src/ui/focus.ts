const FIELD = ':is(input, select, textarea)';

/** Moves to the first field that still has to be filled in, or else to the first of all. */
export function focusField(within: HTMLElement): void {
  (
    within.querySelector<HTMLElement>(`${FIELD}:invalid`) ?? within.querySelector<HTMLElement>(FIELD)
  )?.focus();
}

const waysBack = new WeakMap<Element, Element[]>();

/**
 * Call it before a dialog opens. It returns the function that gives the focus back: to what opened the dialog,
 * or if that has gone, to what opened the dialog that it was in, and at last to the page.
 */
export function rememberFocus(dialog: HTMLDialogElement): () => void {
  const opener = document.activeElement ?? document.body;
  const way = [opener, ...(waysBack.get(opener.closest('dialog') ?? opener) ?? [])];
  waysBack.set(dialog, way);
  return function giveBack() {
    const target = way.find(({ isConnected }) => isConnected) ?? document.querySelector('main');
    if (!(target instanceof HTMLElement)) return;
    target.focus();
    // What the dialog did may remove its opener only later, when the list has been fetched again.
    const observer = new MutationObserver(() => {
      if (document.activeElement === target) return;
      observer.disconnect();
      if (!target.isConnected && document.activeElement === document.body) giveBack();
    });
    observer.observe(document.body, { childList: true, subtree: true });
  };
}
