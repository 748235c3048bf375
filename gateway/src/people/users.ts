import type { User } from '@statewright/api';
import { conflict, notFound } from '../errors.ts';
import type { Handlers } from '../http/handlers.ts';
import type { Services } from '../services.ts';
import type { Write } from '../store/index.ts';
import { auditWrite, auditTable } from './audit.ts';
import { issueInvitation } from './invitations.ts';
import { revokeKeyWrite } from './keys.ts';
import { prepareLoginRemovals } from './logins.ts';
import { keyTable, userTable } from './tables.ts';

const isActiveAdmin = ({ role, disabled }: User): boolean => role === 'admin' && !disabled;

export function createUserHandlers(services: Services) {
  const { store, credentials, locks, bus } = services;

  async function requireUser(id: string): Promise<User> {
    const user = await store.get(userTable, id);
    if (!user) throw notFound('user with this id');
    return user;
  }

  async function requireOtherAdmin({ id }: User): Promise<void> {
    const others = await store.all(userTable, [
      ['role', '=', 'admin'],
      ['id', '!=', id],
    ]);
    if (!others.some(isActiveAdmin))
      throw conflict('This is the only admin. Make someone else an admin first.');
  }

  async function prepareLockout({ id }: User): Promise<Write[]> {
    const keys = await store.all(keyTable, [['owner', '=', id]]);
    return [
      ...keys.filter((key) => !key.revoked_at).map(revokeKeyWrite),
      ...(await prepareLoginRemovals(store, id)),
    ];
  }

  return {
    'GET /api/users': ({ query }) => store.page(userTable, [], query),

    'PATCH /api/users/:id': ({ principal, params, body }) =>
      locks.withLock('people', async () => {
        const before = await requireUser(params.id);
        const user = { ...before, ...body };
        if (isActiveAdmin(before) && !isActiveAdmin(user)) await requireOtherAdmin(user);
        const lockedOut = user.disabled ? await prepareLockout(user) : [];
        await credentials.commitAndInvalidate(
          userTable.update(user),
          ...lockedOut,
          auditWrite(principal, 'user.changed', user.email, body),
        );
        bus.publish({ type: 'user', id: user.id });
        return user;
      }),

    'POST /api/users/:id/reset': ({ principal, params }) =>
      locks.withLock('people', async () => {
        const { id, email, role } = await requireUser(params.id);
        return issueInvitation(
          services,
          { kind: 'reset', email, role, user: id },
          auditWrite(principal, 'user.reset_issued', email),
        );
      }),

    'GET /api/audit': ({ query }) => store.page(auditTable, [], query),
  } satisfies Partial<Handlers>;
}
