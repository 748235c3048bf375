import type { User } from '@statewright/api';
import { conflict, notFound } from '../errors.ts';
import type { Handlers } from '../http/handlers.ts';
import type { Services } from '../services.ts';
import type { Write } from '../store/index.ts';
import { audit, auditTable } from './audit.ts';
import { invite } from './invitations.ts';
import { revoke } from './keys.ts';
import { endLogins } from './logins.ts';
import { keyTable, userTable } from './tables.ts';

const isAdmin = ({ role, disabled }: User): boolean => role === 'admin' && !disabled;

export function userHandlers(services: Services) {
  const { store, credentials, locks } = services;

  async function userOf(id: string): Promise<User> {
    const user = await store.get(userTable, id);
    if (!user) throw notFound('user with this id');
    return user;
  }

  async function requireOtherAdmin({ id }: User): Promise<void> {
    const others = await store.all(userTable, [
      ['role', '=', 'admin'],
      ['id', '!=', id],
    ]);
    if (!others.some(isAdmin)) throw conflict('This is the only admin. Make someone else an admin first.');
  }

  async function lockOut({ id }: User): Promise<Write[]> {
    const keys = await store.all(keyTable, [['owner', '=', id]]);
    return [...keys.filter((key) => !key.revoked_at).map(revoke), ...(await endLogins(store, id))];
  }

  return {
    'GET /api/users': ({ query }) => store.page(userTable, [], query),

    'PATCH /api/users/:id': ({ principal, params, body }) =>
      locks.hold('people', async () => {
        const before = await userOf(params.id);
        const user = { ...before, ...body };
        if (isAdmin(before) && !isAdmin(user)) await requireOtherAdmin(user);
        const lockedOut = user.disabled ? await lockOut(user) : [];
        await credentials.change(
          userTable.update(user),
          ...lockedOut,
          audit(principal, 'user.changed', user.email, body),
        );
        return user;
      }),

    'POST /api/users/:id/reset': ({ principal, params }) =>
      locks.hold('people', async () => {
        const { id, email, role } = await userOf(params.id);
        return invite(
          services,
          { kind: 'reset', email, role, user: id },
          audit(principal, 'user.reset_issued', email),
        );
      }),

    'GET /api/audit': ({ query }) => store.page(auditTable, [], query),
  } satisfies Partial<Handlers>;
}
