/** Gives text that was cut short a tooltip with all of it, for as long as the pointer is there. */
export function addTooltipIfTruncated({ target }: PointerEvent): void {
  const text = target instanceof Element && target.closest<HTMLElement>('.truncate:not([title])');
  if (!text || text.scrollWidth <= text.clientWidth) return;
  text.title = text.innerText;
  text.addEventListener('pointerleave', () => text.removeAttribute('title'), { once: true });
}
