// What receipts need from the gateway.
import type { ReceiptKey, RouteRequest } from '@statewright/api';
import { createClient } from '@statewright/api/client';
import { resolveGatewayUrl, withGateway, type GatewayFlags } from '../team/connect.ts';
import { openEnvelope, type Receipt } from './envelope.ts';

export const formatKeys = (keys: ReceiptKey[]): string => keys.map(({ public_key }) => public_key).join('');

/** The current key first. Anyone may read them. */
export const requestPublicKeys = async (options: GatewayFlags): Promise<string> =>
  formatKeys(
    (await createClient({ url: resolveGatewayUrl(options) }).request('GET /api/receipt-keys')).items,
  );

export const requestReceipts = (
  options: GatewayFlags,
  ...queries: RouteRequest<'GET /api/receipts'>['query'][]
) =>
  withGateway(options, 'agent', async (api): Promise<Receipt[]> => {
    const pages = await Promise.all(queries.map((query) => api.request('GET /api/receipts', { query })));
    return pages.flatMap(({ items }) => items).flatMap((envelope) => openEnvelope(envelope) ?? []);
  });
