import type { SignInResult, User } from '@statewright/api';
import { forbidden, HttpError } from '../errors.ts';
import type { Handlers } from '../http/handlers.ts';
import { RateLimit } from '../http/rate-limit.ts';
import { isoTime } from '../ids.ts';
import { hashSecret, newSecret } from '../secrets.ts';
import type { Services } from '../services.ts';
import type { Store, Write } from '../store/index.ts';
import { VERSION } from '../version.ts';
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

export function createLoginHandlers({ store, credentials, activity, locks, links }: Services) {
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
    'POST /api/sign-in': async ({ body, request }) => {
      const user = await authenticateUser(body.email, body.password, request.ip);
      if (!user) throw new HttpError(401, 'wrong_password', 'The email or the password is wrong.');
      if (user.disabled) throw forbidden('This account is disabled. Ask an admin.');
      const [signedIn, login] = createLogin(user);
      await locks.withLock('people', async () =>
        store.commit(login, ...(await prepareLoginRemovals(store, user.id, Date.now()))),
      );
      return signedIn;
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

    'POST /api/me/password': ({ principal, body, request }) =>
      locks.withLock('people', async () => {
        if (!principal.email) throw forbidden('The admin token has no password.');
        const user = await authenticateUser(principal.email, body.current, request.ip);
        if (!user) throw new HttpError(400, 'wrong_password', 'The current password is wrong.');
        const [signedIn, login] = createLogin(user);
        await credentials.commitAndInvalidate(
          userTable.update(user, passwordFields(body.password)),
          ...(await prepareLoginRemovals(store, user.id)),
          login,
          auditWrite(user, 'user.password_changed', user.email),
        );
        return signedIn;
      }),
  } satisfies Partial<Handlers>;
}
