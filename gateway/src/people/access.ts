// What must end when someone's rights or password change.
import type { User } from '@statewright/api';
import { forbidden } from '../errors.ts';
import { isoTime } from '../ids.ts';
import type { Services } from '../services.ts';
import type { Store, Write } from '../store/index.ts';
import type { Principal } from './credentials.ts';
import {
  invitationTable,
  keyTable,
  loginTable,
  userTable,
  type InvitationRecord,
  type KeyRecord,
} from './tables.ts';

export const isActiveAdmin = ({ role, disabled }: User): boolean => role === 'admin' && !disabled;

export const revokeKeyWrite = (key: KeyRecord): Write => keyTable.update({ ...key, revoked_at: isoTime() });

/**
 * Runs a change to users, links or keys, one at a time. It first checks that the sender still has the role with which
 * the request began. Otherwise a request that was under way could create something that outlives their rights.
 */
export function changeAccess<T>(
  { locks, store }: Services,
  by: Principal,
  work: () => Promise<T>,
): Promise<T> {
  return locks.withLock('people', async () => {
    const user = by.kind === 'user' ? await store.get(userTable, by.id) : undefined;
    if (user && (user.disabled || (by.role === 'admin' && user.role !== 'admin')))
      throw forbidden('Your rights have just changed, so nothing was done.');
    return work();
  });
}

/** With `expiredBy`, only the sign-ins that had expired by then. */
export async function prepareLoginRemovals(store: Store, user: string, expiredBy?: number): Promise<Write[]> {
  const logins = await store.find(loginTable, {
    where: [
      ['user', '=', user],
      ['expires', '<', expiredBy],
    ],
    limit: 500,
  });
  return logins.map(({ id }) => loginTable.remove(id));
}

export async function prepareLinkRemovals(
  store: Store,
  matches: (link: InvitationRecord) => boolean,
): Promise<Write[]> {
  return (await store.all(invitationTable)).filter(matches).map(({ id }) => invitationTable.remove(id));
}

/** Removes all that the user may no longer have: as a member, what only admins can make; when disabled, everything. */
export async function prepareRevocations(store: Store, user: User): Promise<Write[]> {
  if (isActiveAdmin(user)) return [];
  const { id, disabled } = user;
  const keys = await store.all(keyTable, [['owner', '=', id]]);
  return [
    ...keys.filter((key) => !key.revoked_at && (disabled || key.role !== 'agent')).map(revokeKeyWrite),
    ...(await prepareLinkRemovals(store, (link) => link.issuer === id || (disabled && link.user === id))),
    ...(disabled ? await prepareLoginRemovals(store, id) : []),
  ];
}
