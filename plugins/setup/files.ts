import { ifPresent } from '@statewright/client';
import { readdirSync, rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';

export function removeFolderIfEmpty(folder: string): void {
  if (ifPresent(() => readdirSync(folder))?.length === 0) rmdirSync(folder);
}

/** Removes a file or folder of ours, and the folder around it if nothing else is there. */
export function removeOwnFile(path: string): void {
  rmSync(path, { recursive: true, force: true });
  removeFolderIfEmpty(dirname(path));
}
