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

const toKeyView = async ({ activity }: Services, { hash, ...key }: KeyRecord): Promise<ApiKey> => ({
  ...key,
  ...(await activity.read(key.id)),
});

export async function issueKey(
  services: Services,
  by: Principal,
  { name, role, workflow = null }: ParsedRouteRequest<'POST /api/keys'>['body'],
): Promise<IssuedApiKey> {
  if (role !== 'agent' && by.role !== 'admin') throw forbidden(`Only an admin can make ${role} keys.`);
  if (workflow !== null) {
    if (role !== 'agent') throw badRequest('Only an agent key can be pinned to a workflow.');
    await services.catalog.requireStartable(workflow, 'published');
  }
  const key = newSecret('key');
  const record: KeyRecord = {
    id: newId(),
    name,
    role,
    workflow,
    prefix: key.slice(0, PREFIX_LENGTH),
    hash: hashSecret(key),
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

    'GET /api/keys': async ({ principal, query }) => {
      const owner = principal.role === 'admin' ? undefined : principal.id;
      const { items, next } = await store.page(keyTable, [['owner', '=', owner]], query);
      return { items: await Promise.all(items.map((key) => toKeyView(services, key))), next };
    },

    'GET /api/keys/:id': async ({ principal, params }) =>
      toKeyView(services, await requireManageableKey(principal, params.id)),

    'DELETE /api/keys/:id': async ({ principal, params }) => {
      const key = await requireManageableKey(principal, params.id);
      if (!key.revoked_at)
        await credentials.commitAndInvalidate(
          revokeKeyWrite(key),
          auditWrite(principal, 'key.revoked', key.name, { id: key.id }),
        );
      return { ok: true };
    },
  } satisfies Partial<Handlers>;
}
