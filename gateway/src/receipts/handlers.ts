import type { ParsedRouteRequest, ReceiptEnvelope } from '@statewright/api';
import { normalizeRemote } from '@statewright/api/receipts';
import { conflict, notFound } from '../errors.ts';
import type { Handlers } from '../http/handlers.ts';
import type { Principal } from '../people/credentials.ts';
import type { LoadedRun } from '../runs/change.ts';
import { runTable } from '../runs/tables.ts';
import type { Services } from '../services.ts';
import { singlePage } from '../store/index.ts';
import { manifestTable } from './manifests.ts';
import { listReceiptKeys, rotateReceiptKey, signReceipt } from './signing-keys.ts';
import { buildStatement } from './statement.ts';

type ReceiptQuery = ParsedRouteRequest<'GET /api/receipts'>['query'];

/** An agent key reads only what its owner's agents did. */
const getRequiredOwner = ({ role, owner }: Principal): string | undefined =>
  role === 'agent' ? owner.id : undefined;

export function createReceiptHandlers(services: Services) {
  const { store, runs } = services;

  async function findReadableRun(principal: Principal, id: string): Promise<LoadedRun | undefined> {
    const loaded = await runs.find(id);
    const owner = getRequiredOwner(principal);
    return owner === undefined || loaded?.record.owner.id === owner ? loaded : undefined;
  }

  async function findRunIds(principal: Principal, { checkout, repository, tree, limit }: ReceiptQuery) {
    if (tree !== undefined) {
      const manifests = await store.find(manifestTable, {
        where: [['tree', '=', tree]],
        sort: '-run',
        limit: 200,
      });
      return manifests.map(({ run }) => run);
    }
    const records = await store.find(runTable, {
      where: [
        ['status', '=', 'completed'],
        ['owner', '=', getRequiredOwner(principal)],
        ['checkout', checkout === undefined ? '!=' : '=', checkout ?? ''],
        ['repository', '=', repository && normalizeRemote(repository)],
      ],
      sort: '-finished',
      limit,
    });
    return records.map(({ id }) => id);
  }

  return {
    'GET /api/receipts': async ({ principal, query }) => {
      const receipts: ReceiptEnvelope[] = [];
      for (const id of await findRunIds(principal, query)) {
        const loaded = await findReadableRun(principal, id);
        const statement = loaded && (await buildStatement(services, loaded));
        if (statement && !('missing' in statement)) receipts.push(await signReceipt(store, statement));
        if (receipts.length === query.limit) break;
      }
      return singlePage(receipts);
    },

    'GET /api/runs/:id/receipt': async ({ principal, params }) => {
      const loaded = await findReadableRun(principal, params.id);
      if (!loaded) throw notFound('run with this id');
      const statement = await buildStatement(services, loaded);
      if ('missing' in statement) throw conflict(statement.missing);
      return signReceipt(store, statement);
    },

    'GET /api/receipt-keys': async () => singlePage(await listReceiptKeys(store)),

    'POST /api/receipt-keys': ({ principal }) => rotateReceiptKey(services, principal),
  } satisfies Partial<Handlers>;
}
