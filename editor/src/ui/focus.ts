const FIELD = ':is(input, select, textarea)';

/** Moves to the first field that still has to be filled in, or else to the first of all. */
export function focusField(within: HTMLElement): void {
  (
    within.querySelector<HTMLElement>(`${FIELD}:invalid`) ?? within.querySelector<HTMLElement>(FIELD)
  )?.focus();
}
