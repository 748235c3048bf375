import { mkdir, readFile } from 'node:fs/promises';
import type { PocketBaseAddress } from '@statewright/gateway';
import { SUPERUSER_EMAIL, startPocketBase, type RunningPocketBase } from '@statewright/pocketbase';
import { readVariable } from './settings.ts';

/** A PocketBase of this process's own. */
export async function startStore(dataDir: string): Promise<RunningPocketBase> {
  await mkdir(dataDir, { recursive: true, mode: 0o700 }).catch((cause: NodeJS.ErrnoException) => {
    throw new Error(
      `STATEWRIGHT_DATA_DIR must be a folder that you can write, and ${dataDir} is not (${cause.code}).`,
      { cause },
    );
  });
  return startPocketBase({ dataDir, restart: true, report: console.error });
}

/** The PocketBase that runs beside the gateway's container. */
export async function locateExternalStore(): Promise<PocketBaseAddress> {
  const url = readVariable('POCKETBASE_URL');
  const passwordFile = readVariable('POCKETBASE_PASSWORD_FILE');
  if (!url || !passwordFile)
    throw new Error(
      'Set POCKETBASE_URL and POCKETBASE_PASSWORD_FILE, or run "statewright up", which starts its own PocketBase.',
    );
  return { url, email: SUPERUSER_EMAIL, password: (await readFile(passwordFile, 'utf8')).trim() };
}
