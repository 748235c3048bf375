import { z } from 'zod';
import { byId, listPage } from '../schemas/common.ts';
import { receiptEnvelope, receiptKey } from '../schemas/receipts.ts';
import { ADMINS, AUTHORS, type RouteTable } from './route.ts';

const text = z.string().min(1).max(4096).optional();

export const receiptRoutes = {
  'GET /api/receipts': {
    operationId: 'listReceipts',
    summary: "The latest receipts, newest first. An agent key gets those of its owner's runs.",
    access: AUTHORS,
    query: z.object({
      checkout: text.describe('The folder that the run worked in'),
      repository: text,
      tree: text.describe('The git tree that was tested'),
      limit: z.coerce.number<number>().int().min(1).max(50).default(10),
    }),
    response: listPage(receiptEnvelope),
  },
  'GET /api/runs/:id/receipt': {
    operationId: 'getRunReceipt',
    summary: 'The signed receipt of a successful run. 409 says why a run has none.',
    access: AUTHORS,
    params: byId,
    response: receiptEnvelope,
  },
  'GET /api/receipt-keys': {
    operationId: 'listReceiptKeys',
    summary: 'The public keys that have signed receipts, the current one first',
    access: 'public',
    response: listPage(receiptKey),
  },
  'POST /api/receipt-keys': {
    operationId: 'rotateReceiptKey',
    summary: 'Sign with a new key from now on. The old one is still listed, so its receipts stay valid.',
    access: ADMINS,
    response: receiptKey,
  },
} satisfies RouteTable;
