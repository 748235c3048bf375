import type { CurrentCredential, Identity } from '@statewright/api';
import { LRUCache } from 'lru-cache';
import { hashSecret, SECRET_PREFIXES } from '../secrets.ts';
import type { Store, Write } from '../store/index.ts';
import { keyTable, loginTable, userTable } from './tables.ts';

/** Whoever sent a request. */
export interface Principal extends Pick<
  CurrentCredential,
  'id' | 'name' | 'kind' | 'role' | 'email' | 'workflow'
> {
  /** The person behind a key; otherwise the principal itself. */
  owner: Identity;
  /** The id of a user's sign-in. */
  login?: string;
}

const TOKEN_HOLDER = { id: 'admin-token', name: 'Admin token' };
export const ADMIN_TOKEN: Principal = {
  ...TOKEN_HOLDER,
  kind: 'admin_token',
  role: 'admin',
  owner: TOKEN_HOLDER,
};

const CACHE_TTL_MS = 10_000;

export class Credentials {
  readonly #store: Store;
  readonly #adminHash: string | undefined;
  readonly #passwordVersions = new Map<string, number>();
  #known = this.#newCache();

  constructor(store: Store, adminToken?: string) {
    this.#store = store;
    this.#adminHash = adminToken && hashSecret(adminToken);
  }

  async identify(token: string): Promise<Principal | undefined> {
    const hash = hashSecret(token);
    if (hash === this.#adminHash) return ADMIN_TOKEN;
    // Keep this reference. If a revocation replaces the cache during the lookup, the stale result goes into the old one.
    const known = this.#known;
    const status: LRUCache.Status<string, Principal> = {};
    const cached = known.get(hash, { status, allowStale: true, noDeleteOnStaleGet: true });
    if (cached && status.get === 'hit') return cached;
    const lookup = token.startsWith(SECRET_PREFIXES.login) ? this.#findUser(hash) : this.#findKey(hash);
    // The metrics matter most while the store is down, so their key does not wait for it. Revoking it empties the cache.
    const refreshed = lookup.then((principal) => {
      if (principal) known.set(hash, principal);
      else known.delete(hash);
      return principal;
    });
    if (cached?.role !== 'metrics') return refreshed;
    refreshed.catch(() => undefined);
    return cached;
  }

  /** Commits a change to someone's rights, which then holds from the next request on. */
  async commitAndInvalidate(...writes: Write[]): Promise<void> {
    try {
      await this.#store.commit(...writes);
    } finally {
      this.#known = this.#newCache();
    }
  }

  /** Changes whenever the user's password does. It lets a sign-in notice that the password it checked is out of date. */
  getPasswordVersion(email: string): number {
    return this.#passwordVersions.get(email) ?? 0;
  }

  commitPasswordChange(email: string, ...writes: Write[]): Promise<void> {
    return this.commitAndInvalidate(...writes).finally(() =>
      this.#passwordVersions.set(email, this.getPasswordVersion(email) + 1),
    );
  }

  #newCache() {
    return new LRUCache<string, Principal>({ max: 2000, ttl: CACHE_TTL_MS });
  }

  async #findUser(hash: string): Promise<Principal | undefined> {
    const login = await this.#store.get(loginTable, hash);
    const user =
      login && login.expires > Date.now() ? await this.#store.get(userTable, login.user) : undefined;
    if (!user || user.disabled) return undefined;
    const { id, name, role, email } = user;
    return { kind: 'user', id, name, role, email, owner: { id, name }, login: hash };
  }

  async #findKey(hash: string): Promise<Principal | undefined> {
    const key = await this.#store.first(keyTable, [['hash', '=', hash]]);
    if (!key || key.revoked_at) return undefined;
    const { id, name, role, owner, workflow } = key;
    return { kind: 'key', id, name, role, owner, workflow: workflow ?? undefined };
  }
}
