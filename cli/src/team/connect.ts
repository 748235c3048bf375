import { ApiError, createClient, type ApiClient } from '@statewright/api/client';
import { DEFAULT_GATEWAY_URL, parseGatewayUrl, loadCredentials } from '@statewright/client';
import type { JsonOption } from '../terminal/output.ts';
import { askLine, isInteractive } from '../terminal/prompt.ts';

export interface GatewayFlags extends JsonOption {
  url?: string;
  email?: string;
}

/** The kind of key that is enough for a command. A person's credential always is. */
export type RequiredRole = 'agent' | 'approver' | 'ci' | 'person';

async function hasRequiredRole(api: ApiClient, requiredRole: RequiredRole): Promise<boolean> {
  try {
    const { kind, role } = await api.request('GET /api/me');
    // A ci key can do all that the command line does with an agent key.
    return kind !== 'key' || role === requiredRole || (role === 'ci' && requiredRole === 'agent');
  } catch (error) {
    // A stored key that was revoked must not keep its owner from signing in to make another.
    if (
      error instanceof ApiError &&
      error.status === 401 &&
      (requiredRole === 'person' || requiredRole === 'ci')
    )
      return false;
    throw error;
  }
}

export const resolveGatewayUrl = ({ url }: GatewayFlags): string =>
  parseGatewayUrl(
    url || process.env.STATEWRIGHT_GATEWAY_URL || loadCredentials()?.url || DEFAULT_GATEWAY_URL,
  );

/**
 * Does the work with the first credential that is enough: the admin token, the key, or else a sign-in that
 * lasts for this one command. A person's credential is never stored, since an agent could then use it.
 */
export async function withGateway<T>(
  options: GatewayFlags,
  requiredRole: RequiredRole,
  work: (api: ApiClient) => Promise<T>,
): Promise<T> {
  const { STATEWRIGHT_ADMIN_TOKEN, STATEWRIGHT_API_KEY, STATEWRIGHT_EMAIL } = process.env;
  const credentials = loadCredentials();
  const url = resolveGatewayUrl(options);

  if (!options.email) {
    if (STATEWRIGHT_ADMIN_TOKEN) return work(createClient({ url, token: STATEWRIGHT_ADMIN_TOKEN.trim() }));
    // The stored key goes only to the gateway that it was stored for.
    if (credentials && (STATEWRIGHT_API_KEY || credentials.url === url)) {
      const api = createClient({ url, token: credentials.key });
      if (await hasRequiredRole(api, requiredRole)) return work(api);
    }
  }

  const given = options.email || STATEWRIGHT_EMAIL;
  if (!given && !isInteractive()) {
    const key =
      requiredRole === 'person'
        ? ''
        : `, set STATEWRIGHT_API_KEY to ${requiredRole === 'ci' ? 'a' : 'an'} ${requiredRole} key`;
    throw new Error(
      `This needs a person's credential. Run it in a terminal to sign in, pass --email with the password on stdin${key}, or set STATEWRIGHT_ADMIN_TOKEN.`,
    );
  }
  const email = given || (await askLine(`Sign in to ${url}\nEmail: `));
  const password = await askLine('Password: ', { hidden: true });
  const { token } = await createClient({ url }).request('POST /api/sign-in', { body: { email, password } });
  const api = createClient({ url, token });
  try {
    return await work(api);
  } finally {
    await api.request('POST /api/sign-out').catch(() => undefined);
  }
}
