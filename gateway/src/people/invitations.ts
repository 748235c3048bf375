import type { Invitation, IssuedInvitation, User } from '@statewright/api';
import { badRequest, conflict, notFound, HttpError } from '../errors.ts';
import type { Handlers } from '../http/handlers.ts';
import { isoTime, newId } from '../ids.ts';
import { hashSecret, newSecret } from '../secrets.ts';
import type { Services } from '../services.ts';
import { mapPage, type Write } from '../store/index.ts';
import { changeAccess, prepareLoginRemovals } from './access.ts';
import { auditWrite } from './audit.ts';
import { createLogin, passwordFields } from './logins.ts';
import { invitationTable, userTable, type InvitationRecord } from './tables.ts';

const DAY_MS = 24 * 3600_000;
const DAYS_VALID = { setup: 7, invite: 7, reset: 1 };

const toInvitationView = ({ hash, user, issuer, ...invitation }: InvitationRecord): Invitation => invitation;

/** Makes a one-time link, in place of any earlier one for the same email. */
export async function issueInvitation(
  { store, links }: Pick<Services, 'store' | 'links'>,
  fields: Pick<InvitationRecord, 'kind' | 'email' | 'role' | 'user' | 'issuer'>,
  ...extraWrites: Write[]
): Promise<IssuedInvitation> {
  const token = newSecret('link');
  const expires_at = isoTime(Date.now() + DAYS_VALID[fields.kind] * DAY_MS);
  const record = { ...fields, id: newId(), hash: hashSecret(token), expires_at };
  const earlier = await store.all(invitationTable, [['email', '=', fields.email ?? '']]);
  await store.commit(
    ...earlier.map(({ id }) => invitationTable.remove(id)),
    invitationTable.create(record),
    ...extraWrites,
  );
  return { ...toInvitationView(record), token, url: links.join(token) };
}

const needsSetup = async ({ store }: Services): Promise<boolean> =>
  !(await store.first(userTable, [['role', '=', 'admin']]));

/** The link that creates the first admin, while there is none. */
export async function issueSetupLink(services: Services): Promise<string | undefined> {
  if (!(await needsSetup(services))) return undefined;
  return (await issueInvitation(services, { kind: 'setup', email: null, role: 'admin' })).url;
}

export function createInvitationHandlers(services: Services) {
  const { store, credentials, locks } = services;

  async function requireValidInvitation(token: string): Promise<InvitationRecord> {
    const found = await store.first(invitationTable, [
      ['hash', '=', hashSecret(token)],
      ['expires', '>', Date.now()],
    ]);
    if (found && (found.kind !== 'setup' || (await needsSetup(services)))) return found;
    throw new HttpError(
      404,
      'link_invalid',
      'This link was used, replaced or withdrawn, or has expired. Ask an admin for a new one; each start prints a new setup link.',
    );
  }

  async function requireUnusedEmail(email: string): Promise<void> {
    if (await store.first(userTable, [['email', '=', email]]))
      throw conflict(`${email} has an account already.`);
  }

  async function prepareNewUser(
    invitation: InvitationRecord,
    given: { email?: string; name?: string; password: string },
  ): Promise<[User, Write[]]> {
    const email = invitation.email ?? given.email;
    if (!email) throw badRequest('Give an email, to sign in with.');
    await requireUnusedEmail(email);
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
        auditWrite(user, 'user.joined', email, { role: user.role }),
      ],
    ];
  }

  async function preparePasswordReset(id: string, password: string): Promise<[User, Write[]]> {
    const user = await store.get(userTable, id);
    if (!user || user.disabled) throw conflict('This account is disabled. Ask an admin.');
    const changed = [
      userTable.update(user, passwordFields(password)),
      auditWrite(user, 'user.password_changed', user.email),
    ];
    return [user, [...changed, ...(await prepareLoginRemovals(store, id))]];
  }

  return {
    'GET /api/setup': async () => ({ needed: await needsSetup(services) }),

    'POST /api/invitations/inspect': async ({ body }) =>
      toInvitationView(await requireValidInvitation(body.token)),

    'POST /api/invitations/accept': ({ body }) =>
      locks.withLock('people', async () => {
        const invitation = await requireValidInvitation(body.token);
        const [user, writes] = await (invitation.user
          ? preparePasswordReset(invitation.user, body.password)
          : prepareNewUser(invitation, body));
        const [signedIn, login] = createLogin(user);
        await credentials.commitPasswordChange(
          user.email,
          invitationTable.remove(invitation.id),
          ...writes,
          login,
        );
        return signedIn;
      }),

    'GET /api/invitations': async ({ query }) =>
      mapPage(
        await store.page(
          invitationTable,
          [
            ['kind', '!=', 'setup'],
            ['expires', '>', Date.now()],
          ],
          query,
        ),
        toInvitationView,
      ),

    'POST /api/invitations': ({ principal, body: { email, role } }) =>
      changeAccess(services, principal, async () => {
        await requireUnusedEmail(email);
        return issueInvitation(
          services,
          { kind: 'invite', email, role, issuer: principal.id },
          auditWrite(principal, 'user.invited', email, { role }),
        );
      }),

    'DELETE /api/invitations/:id': async ({ principal, params }) => {
      const invitation = await store.get(invitationTable, params.id);
      if (!invitation) throw notFound('invitation with this id');
      await store.commit(
        invitationTable.remove(invitation.id),
        auditWrite(principal, 'invitation.withdrawn', invitation.email ?? ''),
      );
      return { ok: true };
    },
  } satisfies Partial<Handlers>;
}
