import type { Invitation, IssuedInvitation, User } from '@statewright/api';
import { badRequest, conflict, notFound, Problem } from '../errors.ts';
import type { Handlers } from '../http/handlers.ts';
import { isoTime, newId } from '../ids.ts';
import { hashSecret, newSecret } from '../secrets.ts';
import type { Services } from '../services.ts';
import { mapList, type Write } from '../store/index.ts';
import { audit } from './audit.ts';
import { endLogins, newLogin, passwordFields } from './logins.ts';
import { invitationTable, userTable, type InvitationRecord } from './tables.ts';

const DAY_MS = 24 * 3600_000;
const DAYS_VALID = { setup: 7, invite: 7, reset: 1 };

const viewOf = ({ hash, user, ...invitation }: InvitationRecord): Invitation => invitation;

/** Makes a one-time link, in place of any earlier one for the same email. */
export async function invite(
  { store, links }: Services,
  fields: Pick<InvitationRecord, 'kind' | 'email' | 'role' | 'user'>,
  ...also: Write[]
): Promise<IssuedInvitation> {
  const token = newSecret('link');
  const expires_at = isoTime(Date.now() + DAYS_VALID[fields.kind] * DAY_MS);
  const record = { ...fields, id: newId(), hash: hashSecret(token), expires_at };
  const earlier = await store.all(invitationTable, [['email', '=', fields.email ?? '']]);
  await store.commit(
    ...earlier.map(({ id }) => invitationTable.remove(id)),
    invitationTable.create(record),
    ...also,
  );
  return { ...viewOf(record), token, url: links.join(token) };
}

const needsSetup = async ({ store }: Services): Promise<boolean> =>
  !(await store.first(userTable, [['role', '=', 'admin']]));

/** The link that creates the first admin, while there is none. */
export async function setupLink(services: Services): Promise<string | undefined> {
  if (!(await needsSetup(services))) return undefined;
  return (await invite(services, { kind: 'setup', email: null, role: 'admin' })).url;
}

export function invitationHandlers(services: Services) {
  const { store, credentials, locks } = services;

  async function opened(token: string): Promise<InvitationRecord> {
    const found = await store.first(invitationTable, [
      ['hash', '=', hashSecret(token)],
      ['expires', '>', Date.now()],
    ]);
    if (found && (found.kind !== 'setup' || (await needsSetup(services)))) return found;
    throw new Problem(
      404,
      'link_invalid',
      'This link was used or replaced, or has expired. Ask an admin for a new one; each start prints a new setup link.',
    );
  }

  async function requireFree(email: string): Promise<void> {
    if (await store.first(userTable, [['email', '=', email]]))
      throw conflict(`${email} has an account already.`);
  }

  async function join(
    invitation: InvitationRecord,
    given: { email?: string; name?: string; password: string },
  ): Promise<[User, Write[]]> {
    const email = invitation.email ?? given.email;
    if (!email) throw badRequest('Give an email, to sign in with.');
    await requireFree(email);
    const user = {
      id: newId(),
      email,
      name: given.name ?? email,
      role: invitation.role,
      disabled: false,
      created_at: isoTime(),
    };
    return [
      user,
      [
        userTable.create(user, passwordFields(given.password)),
        audit(user, 'user.joined', email, { role: user.role }),
      ],
    ];
  }

  async function reset(id: string, password: string): Promise<[User, Write[]]> {
    const user = await store.get(userTable, id);
    if (!user || user.disabled) throw conflict('This account is disabled. Ask an admin.');
    const changed = [
      userTable.update(user, passwordFields(password)),
      audit(user, 'user.password_changed', user.email),
    ];
    return [user, [...changed, ...(await endLogins(store, id))]];
  }

  return {
    'GET /api/setup': async () => ({ needed: await needsSetup(services) }),

    'POST /api/invitations/inspect': async ({ body }) => viewOf(await opened(body.token)),

    'POST /api/invitations/accept': ({ body }) =>
      locks.hold('people', async () => {
        const invitation = await opened(body.token);
        const [user, writes] = await (invitation.user
          ? reset(invitation.user, body.password)
          : join(invitation, body));
        const [signedIn, login] = newLogin(user);
        await credentials.change(invitationTable.remove(invitation.id), ...writes, login);
        return signedIn;
      }),

    'GET /api/invitations': async ({ query }) =>
      mapList(
        await store.page(
          invitationTable,
          [
            ['kind', '!=', 'setup'],
            ['expires', '>', Date.now()],
          ],
          query,
        ),
        viewOf,
      ),

    'POST /api/invitations': ({ principal, body: { email, role } }) =>
      locks.hold('people', async () => {
        await requireFree(email);
        return invite(
          services,
          { kind: 'invite', email, role },
          audit(principal, 'user.invited', email, { role }),
        );
      }),

    'DELETE /api/invitations/:id': async ({ principal, params }) => {
      const invitation = await store.get(invitationTable, params.id);
      if (!invitation) throw notFound('invitation with this id');
      await store.commit(
        invitationTable.remove(invitation.id),
        audit(principal, 'invitation.withdrawn', invitation.email ?? ''),
      );
      return { ok: true };
    },
  } satisfies Partial<Handlers>;
}
