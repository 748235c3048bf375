const MAX_WAIT_MS = 5000;

/** Stores the page's scroll position in its history entry. Call it before leaving. */
export function rememberScroll(): void {
  history.replaceState({ scrollTop: document.querySelector('main')?.scrollTop }, '');
}

/** After Back, scrolls to the stored position as soon as the page has loaded enough to reach it. */
export function restoreScroll(main: HTMLElement): () => void {
  const { scrollTop = 0 } = (history.state ?? {}) as { scrollTop?: number };
  const observer = new MutationObserver(() => {
    main.scrollTop = scrollTop;
    if (main.scrollTop >= scrollTop - 1) observer.disconnect();
  });
  if (scrollTop > 0) observer.observe(main, { childList: true, subtree: true });
  setTimeout(() => observer.disconnect(), MAX_WAIT_MS);
  return () => observer.disconnect();
}
