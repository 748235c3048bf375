import { mkdirSync, readFileSync, realpathSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

export const isMissingFileError = (error: unknown): boolean =>
  ['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '');

/** What `read` gives, or undefined when the file is not there. Any other fault is thrown. */
export function ifPresent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isMissingFileError(error)) return undefined;
    throw error;
  }
}

/** Looks first, since the hook reads several files that are rarely there and an exception is slow. */
export const readText = (file: string): string | undefined =>
  ifPresent(() => statSync(file, { throwIfNoEntry: false }) && readFileSync(file, 'utf8'));

/** Replaces a file in one step, so that no reader sees half of it. A symlink and the file's mode are kept. */
export function writeText(file: string, text: string | Uint8Array, mode?: number): void {
  const target = ifPresent(() => realpathSync.native(file)) ?? file;
  const draft = `${target}.${process.pid}.tmp`;
  mkdirSync(dirname(target), { recursive: true });
  writeFileSync(draft, text, { mode: mode ?? ifPresent(() => statSync(target).mode) });
  renameSync(draft, target);
}
