import { openAsBlob } from 'node:fs';
import { blob } from 'node:stream/consumers';
import { restoreBackup, type PocketBaseAddress } from '@statewright/gateway';
import { print, type JsonOption } from '../terminal/output.ts';
import { dataFolder, variable } from './settings.ts';
import { separateStore, startStore } from './store.ts';

interface RestoreOptions extends JsonOption {
  dataDir?: string;
  replace?: boolean;
}

export async function restore(file: string, options: RestoreOptions): Promise<void> {
  const read = async () => (file === '-' ? blob(process.stdin) : openAsBlob(file));
  const archive = await read().catch((cause: unknown) => {
    throw new Error(`${file} cannot be read. Check its path.`, { cause });
  });

  async function into(store: PocketBaseAddress): Promise<void> {
    const replaced = await restoreBackup(store, archive, options);
    print(options, { restored: true, replaced }, [
      ...(replaced ? [`The data that was there is kept as the backup ${replaced}.`] : []),
      'The backup is restored. Start Statewright again.',
    ]);
  }

  if (variable('POCKETBASE_URL') && !options.dataDir) return into(await separateStore());
  const store = await startStore(dataFolder(options.dataDir));
  await into(store).finally(() => store.stop());
}
