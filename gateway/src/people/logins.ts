import type { SignInResult, User } from '@statewright/api';
import { forbidden, HttpError } from '../errors.ts';
import type { Handlers } from '../http/handlers.ts';
import { RateLimit } from '../http/rate-limit.ts';
import { isoTime } from '../ids.ts';
import { hashSecret, newSecret } from '../secrets.ts';
import type { Services } from '../services.ts';
import type { Write } from '../store/index.ts';
import { VERSION } from '../version.ts';
import { changeAccess, prepareLinkRemovals, prepareLoginRemovals } from './access.ts';
import { auditWrite } from './audit.ts';
import { loginTable, userTable } from './tables.ts';

const LOGIN_MS = 14 * 24 * 3600_000;
const TRIES_PER_ACCOUNT = 10;
const TRIES_PER_ADDRESS = 100;

export const passwordFields = (password: string) => ({ password, passwordConfirm: password });

export function createLogin(user: User): [SignInResult, Write] {
  const token = newSecret('login');
  const expires = Date.now() + LOGIN_MS;
  return [
    { token, expires_at: isoTime(expires), user },
    loginTable.create({ id: hashSecret(token), user: user.id, expires }),
  ];
}

export function createLoginHandlers(services: Services) {
  const { store, credentials, activity, locks, links } = services;
  const byAccount = new RateLimit(TRIES_PER_ACCOUNT, 'wrong passwords');
  const byAddress = new RateLimit(TRIES_PER_ADDRESS, 'wrong passwords');

  /** Each try is counted first and given back if it was right, so that parallel guesses cannot outrun the limit. */
  async function authenticateUser(
    email: string,
    password: string,
    address: string,
  ): Promise<User | undefined> {
    byAddress.consume(address);
    byAccount.consume(email);
    if (!(await store.checkPassword(email, password))) return undefined;
    byAddress.refund(address);
    byAccount.refund(email);
    return store.first(userTable, [['email', '=', email]]);
  }

  return {
    'POST /api/sign-in': async ({ body, getClientAddress }) => {
      const passwordVersion = credentials.getPasswordVersion(body.email);
      const checked = await authenticateUser(body.email, body.password, await getClientAddress());
      const wrongPassword = () => new HttpError(401, 'wrong_password', 'The email or the password is wrong.');
      if (!checked) throw wrongPassword();
      return locks.withLock('people', async () => {
        // Checking a password is slow, and the account may have changed meanwhile.
        if (credentials.getPasswordVersion(body.email) !== passwordVersion) throw wrongPassword();
        const user = await store.get(userTable, checked.id);
        if (!user || user.disabled) throw forbidden('This account is disabled. Ask an admin.');
        const [signedIn, login] = createLogin(user);
        await store.commit(login, ...(await prepareLoginRemovals(store, user.id, Date.now())));
        return signedIn;
      });
    },

    'POST /api/sign-out': async ({ principal }) => {
      if (principal.login) await credentials.commitAndInvalidate(loginTable.remove(principal.login));
      return { ok: true };
    },

    'GET /api/me': async ({ principal: { owner, login, ...me } }) => ({
      ...me,
      last_hook_at: (me.kind === 'key' && (await activity.read(me.id)).last_hook_at) || undefined,
      gateway: { url: links.base, version: VERSION, client: links.client() },
    }),

    'POST /api/me/password': ({ principal, body, getClientAddress }) =>
      changeAccess(services, principal, async () => {
        if (!principal.email) throw forbidden('The admin token has no password.');
        const user = await authenticateUser(principal.email, body.current, await getClientAddress());
        if (!user) throw new HttpError(400, 'wrong_password', 'The current password is wrong.');
        const [signedIn, login] = createLogin(user);
        await credentials.commitPasswordChange(
          user.email,
          userTable.update(user, passwordFields(body.password)),
          ...(await prepareLinkRemovals(store, (link) => link.user === user.id)),
          ...(await prepareLoginRemovals(store, user.id)),
          login,
          auditWrite(user, 'user.password_changed', user.email),
        );
        return signedIn;
      }),
  } satisfies Partial<Handlers>;
}
