import { setTimeout as sleep } from 'node:timers/promises';
import { isoTime, newId } from '../ids.ts';
import { isActiveAdmin, prepareRevocations } from '../people/access.ts';
import { auditWrite, auditTable, SYSTEM } from '../people/audit.ts';
import { invitationTable, keyTable, loginTable, userTable } from '../people/tables.ts';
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

async function readAccess(store: Store) {
  return {
    users: await store.all(userTable),
    keys: await store.all(keyTable),
    logins: await store.all(loginTable),
    links: await store.all(invitationTable),
  };
}

/** A backup must not bring back access that was taken away after it was made. `latest` is from the replaced data. */
async function repeatRevocations(
  store: Store,
  latest: Awaited<ReturnType<typeof readAccess>>,
): Promise<void> {
  const restored = await readAccess(store);
  const isOfThisTeam = (id: string) => latest.users.some((user) => user.id === id);
  const isGone = (current: { id: string }[], id: string) => !current.some((one) => one.id === id);

  for (const key of restored.keys) {
    const { revoked_at } = latest.keys.find(({ id }) => id === key.id) ?? {};
    if (revoked_at && !key.revoked_at) await store.commit(keyTable.update({ ...key, revoked_at }));
  }
  for (const { id, user } of restored.logins)
    if (isOfThisTeam(user) && isGone(latest.logins, id)) await store.commit(loginTable.remove(id));
  for (const { id } of restored.links)
    if (isGone(latest.links, id)) await store.commit(invitationTable.remove(id));

  let admins = restored.users.filter(isActiveAdmin).length;
  for (const before of restored.users) {
    const now = latest.users.find(({ id }) => id === before.id);
    if (!now || isActiveAdmin(now)) continue;
    // The last admin stays, or nobody could sign in to invite the present ones again.
    if (isActiveAdmin(before) && --admins === 0) continue;
    const user = { ...before, role: now.role, disabled: before.disabled || now.disabled };
    await store.commit(userTable.update(user), ...(await prepareRevocations(store, user)));
  }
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
  const latestAccess = isUsed ? await readAccess(store) : undefined;
  await restoreAndWait(store, backups, name);
  if (latestAccess) await repeatRevocations(store, latestAccess);
  await backups.remove(name);
  await store.commit(auditWrite(SYSTEM, 'backup.restored', name, { replaced: replaced?.name }));
  return replaced?.name ?? null;
}
