import { errorMessage } from './errors.ts';
import type { Tone } from './tone.ts';

const SHOWN_MS = 5000;

export const toasts = $state<{ id: number; text: string; tone: Tone }[]>([]);
let count = 0;

/** A failure stays until it is dismissed. */
export function showToast(text: string, tone: Tone = 'success'): void {
  const id = ++count;
  toasts.push({ id, text, tone });
  if (tone !== 'danger') setTimeout(() => dismissToast(id), SHOWN_MS);
}

export const toastError = (error: unknown): void => showToast(errorMessage(error), 'danger');

export function dismissToast(id: number): void {
  const index = toasts.findIndex((shown) => shown.id === id);
  if (index >= 0) toasts.splice(index, 1);
}
