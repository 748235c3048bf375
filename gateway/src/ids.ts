import { hash, randomBytes } from 'node:crypto';

let lastTick = 0;

/** Sorts by age, and cannot be guessed. */
export function newId(): string {
  lastTick = Math.max(lastTick + 1, Date.now() * 1000);
  return lastTick.toString(36).padStart(11, '0') + randomBytes(9).toString('hex');
}

/** The id of the record that these names stand for, whatever characters they hold. */
export const deriveId = (...names: string[]): string => hash('sha256', JSON.stringify(names)).slice(0, 32);

/** The id of the nth record under another. It sorts by number. */
export const numberedId = (parent: string, number: number): string =>
  parent + String(number).padStart(10, '0');

export const isoTime = (milliseconds = Date.now()): string => new Date(milliseconds).toISOString();
