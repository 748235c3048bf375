import type { User } from '@statewright/api';
import { conflict, notFound } from '../errors.ts';
import type { Handlers } from '../http/handlers.ts';
import type { Services } from '../services.ts';
import { changeAccess, isActiveAdmin, prepareRevocations } from './access.ts';
import { auditWrite, auditTable } from './audit.ts';
import { issueInvitation } from './invitations.ts';
import { userTable } from './tables.ts';

export function createUserHandlers(services: Services) {
  const { store, credentials, bus } = services;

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

  return {
    'GET /api/users': ({ query }) => store.page(userTable, [], query),

    'PATCH /api/users/:id': ({ principal, params, body }) =>
      changeAccess(services, principal, async () => {
        const before = await requireUser(params.id);
        const user = { ...before, ...body };
        if (isActiveAdmin(before) && !isActiveAdmin(user)) await requireOtherAdmin(user);

        await credentials.commitAndInvalidate(
          userTable.update(user),
          ...(await prepareRevocations(store, user)),
          auditWrite(principal, 'user.changed', user.email, body),
        );
        bus.publish({ type: 'user', id: user.id });
        return user;
      }),

    'POST /api/users/:id/reset': ({ principal, params }) =>
      changeAccess(services, principal, async () => {
        const { id, email, role } = await requireUser(params.id);
        return issueInvitation(
          services,
          { kind: 'reset', email, role, user: id, issuer: principal.id },
          auditWrite(principal, 'user.reset_issued', email),
        );
      }),

    'GET /api/audit': ({ query }) => store.page(auditTable, [], query),
  } satisfies Partial<Handlers>;
}
