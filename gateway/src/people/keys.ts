import type { IssuedApiKey, ApiKey, ParsedRouteRequest } from '@statewright/api';
import { badRequest, forbidden, notFound } from '../errors.ts';
import type { Handlers } from '../http/handlers.ts';
import { isoTime, newId } from '../ids.ts';
import { hashSecret, newSecret } from '../secrets.ts';
import type { Services } from '../services.ts';
import { changeAccess, revokeKeyWrite } from './access.ts';
import { auditWrite } from './audit.ts';
import type { Principal } from './credentials.ts';
import { keyTable, type KeyRecord } from './tables.ts';

const PREFIX_LENGTH = 9;
const SETUP_CODE_MS = 15 * 60_000;

/** The ending lets a hook treat its sessions as governed before it has ever reached the gateway. */
const generateKey = (workflow: string | null): string =>
  newSecret('key') + (workflow === null ? '' : '_pinned');

const toStoredSecret = (key: string) => ({ prefix: key.slice(0, PREFIX_LENGTH), hash: hashSecret(key) });

/** Stands in a key's record until the code is used. No credential hashes to it, so the code is not one. */
const hashSetupCode = (code: string): string => `code:${hashSecret(code)}`;

const toKeyView = async ({ activity }: Services, { hash, ...key }: KeyRecord): Promise<ApiKey> => ({
  ...key,
  ...(await activity.read(key.id)),
});

export async function issueKey(
  services: Services,
  by: Principal,
  { name, role, workflow = null }: ParsedRouteRequest<'POST /api/keys'>['body'],
  setupCode?: string,
): Promise<IssuedApiKey> {
  if (role !== 'agent' && by.role !== 'admin') throw forbidden(`Only an admin can make ${role} keys.`);
  if (workflow !== null) {
    if (role !== 'agent') throw badRequest('Only an agent key can be pinned to a workflow.');
    await services.catalog.requireStartable(workflow, 'published');
  }
  const key = generateKey(workflow);
  const record: KeyRecord = {
    id: newId(),
    name,
    role,
    workflow,
    ...(setupCode ? { prefix: '', hash: hashSetupCode(setupCode) } : toStoredSecret(key)),
    owner: by.owner,
    created_at: isoTime(),
    revoked_at: null,
  };
  const view = await toKeyView(services, record);
  await changeAccess(services, by, () =>
    services.store.commit(
      keyTable.create(record),
      auditWrite(by, 'key.created', name, { id: record.id, role, workflow }),
    ),
  );
  return { ...view, key };
}

export function createKeyHandlers(services: Services) {
  const { store, credentials } = services;

  async function requireManageableKey(principal: Principal, id: string): Promise<KeyRecord> {
    const key = await store.get(keyTable, id);
    if (!key) throw notFound('key with this id');
    if (principal.role === 'admin' || (key.owner.id === principal.id && key.role === 'agent')) return key;
    throw forbidden('Members can manage only their own agent keys.');
  }

  return {
    'POST /api/keys': ({ principal, body }) => issueKey(services, principal, body),

    'POST /api/setup-codes': async ({ principal, body: { name } }) => {
      const code = newSecret('link');
      const { key: _unused, ...view } = await issueKey(services, principal, { name, role: 'agent' }, code);
      return { ...view, code, expires_at: isoTime(Date.parse(view.created_at) + SETUP_CODE_MS) };
    },

    'POST /api/setup-codes/redeem': ({ body: { code } }) =>
      services.locks.withLock('people', async () => {
        const record = await store.first(keyTable, [['hash', '=', hashSetupCode(code)]]);
        if (!record || record.revoked_at || Date.now() > Date.parse(record.created_at) + SETUP_CODE_MS)
          throw forbidden('That code has been used or has expired. Make another on the Connect page.');
        const key = generateKey(record.workflow);
        await store.commit(keyTable.update({ ...record, ...toStoredSecret(key) }));
        return { key };
      }),

    'GET /api/keys': async ({ principal, query }) => {
      const owner = principal.role === 'admin' ? undefined : principal.id;
      const { items, next } = await store.page(keyTable, [['owner', '=', owner]], query);
      return { items: await Promise.all(items.map((key) => toKeyView(services, key))), next };
    },

    'GET /api/keys/:id': async ({ principal, params }) =>
      toKeyView(services, await requireManageableKey(principal, params.id)),

    // Under the lock, so that a code that is redeemed at the same moment cannot undo the revocation.
    'DELETE /api/keys/:id': ({ principal, params }) =>
      changeAccess(services, principal, async () => {
        const key = await requireManageableKey(principal, params.id);
        if (!key.revoked_at)
          await credentials.commitAndInvalidate(
            revokeKeyWrite(key),
            auditWrite(principal, 'key.revoked', key.name, { id: key.id }),
          );
        return { ok: true as const };
      }),
  } satisfies Partial<Handlers>;
}
