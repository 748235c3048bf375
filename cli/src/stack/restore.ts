import { openAsBlob } from 'node:fs';
import { blob } from 'node:stream/consumers';
import { restoreBackup, type PocketBaseAddress } from '@statewright/gateway';
import { printResult, type JsonOption } from '../terminal/output.ts';
import { resolveDataFolder, readVariable } from './settings.ts';
import { locateExternalStore, startStore } from './store.ts';

interface RestoreOptions extends JsonOption {
  dataDir?: string;
  replace?: boolean;
}

export async function restoreFromFile(file: string, options: RestoreOptions): Promise<void> {
  const read = async () => (file === '-' ? blob(process.stdin) : openAsBlob(file));
  const archive = await read().catch((cause: unknown) => {
    throw new Error(`${file} cannot be read. Check its path.`, { cause });
  });

  async function restoreInto(store: PocketBaseAddress): Promise<void> {
    const replaced = await restoreBackup(store, archive, options);
    printResult(options, { restored: true, replaced }, [
      ...(replaced ? [`The data that was there is kept as the backup ${replaced}.`] : []),
      'The backup is restored. Start Statewright again.',
    ]);
  }

  if (readVariable('POCKETBASE_URL') && !options.dataDir) return restoreInto(await locateExternalStore());
  const store = await startStore(resolveDataFolder(options.dataDir));
  await restoreInto(store).finally(() => store.stop());
}
