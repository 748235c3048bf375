import { issueRecoveryLink } from '@statewright/gateway';
import { findRunningPocketBase } from '@statewright/pocketbase';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readStackSettings, readVariable, resolveDataFolder, type ListenFlags } from './settings.ts';
import { locateExternalStore, startStore } from './store.ts';

export async function resetPassword(email: string, flags: ListenFlags & { dataDir?: string }): Promise<void> {
  const { port, publicUrl = `http://127.0.0.1:${port}` } = readStackSettings(flags);
  const dataDir = resolveDataFolder(flags.dataDir);
  const isExternal = readVariable('POCKETBASE_URL') && !flags.dataDir;
  if (!isExternal && !existsSync(join(dataDir, 'pb_data')))
    throw new Error(`There is no Statewright data in ${dataDir}. Name its folder with --data-dir.`);

  let link: string;
  const running = await (isExternal ? locateExternalStore() : findRunningPocketBase(dataDir));
  if (running) link = await issueRecoveryLink(running, email, publicUrl);
  else {
    const store = await startStore(dataDir);
    link = await issueRecoveryLink(store, email, publicUrl).finally(() => store.stop());
  }
  console.log(
    `${running ? 'Open' : 'Start Statewright, then open'} this link within a day to set a new password:\n${link}`,
  );
}
