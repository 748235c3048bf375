import { setTimeout as sleep } from 'node:timers/promises';
import { isoTime, newId } from '../ids.ts';
import { auditWrite, auditTable, SYSTEM } from '../people/audit.ts';
import { Backups, Store, type PocketBaseAddress } from '../store/index.ts';
import { workflowTable } from '../workflows/tables.ts';

const POLL_MS = 250;
/** PocketBase has given up if it stays idle, with its old data, for this many polls. */
const IDLE_POLLS = 24;
const RESTORE_TIMEOUT_MS = 15 * 60_000;

const notABackup = () => new Error('That file is not a whole backup, so nothing was restored.');

/** The restore is done when a record that was written just before it has gone. */
async function restoreAndWait(store: Store, backups: Backups, name: string): Promise<void> {
  const marker = {
    id: newId(),
    at: isoTime(),
    by: SYSTEM,
    action: 'backup.restore_tried',
    subject: name,
    details: {},
  };
  await store.commit(auditTable.create(marker));
  await backups.beginRestore(name);

  const deadline = Date.now() + RESTORE_TIMEOUT_MS;
  for (let idle = 0; idle < IDLE_POLLS; await sleep(POLL_MS)) {
    if (Date.now() > deadline)
      throw new Error('PocketBase did not come back from the restore. Look at its log.');
    try {
      if (!(await store.get(auditTable, marker.id))) return;
      idle = (await backups.isIdle()) ? idle + 1 : 0;
    } catch {
      idle = 0; // It is restarting.
    }
  }
  await backups.remove(name);
  throw notABackup();
}

/** Fills a store that no gateway is using from a backup. Returns the name of the backup of what it replaced. */
export async function restoreBackup(
  address: PocketBaseAddress,
  archive: Blob,
  { replace = false },
): Promise<string | null> {
  const store = new Store(address);
  const backups = new Backups(store.connection);
  const isUsed = (await store.first(workflowTable)) !== undefined;
  if (isUsed && !replace)
    throw new Error('This store already holds data. Restore into an empty data folder, or add --replace.');

  const name = `restored-${newId()}.zip`;
  if (!(await backups.upload(name, archive))) throw notABackup();
  const replaced = isUsed ? await backups.create('before-restore') : undefined;
  await restoreAndWait(store, backups, name);
  await backups.remove(name);
  await store.commit(auditWrite(SYSTEM, 'backup.restored', name, { replaced: replaced?.name }));
  return replaced?.name ?? null;
}
