import { z } from 'zod';
import { MAX_MANIFEST_FILES, PAYLOAD_TYPE, PREDICATE_TYPE, STATEMENT_TYPE } from '../receipts.ts';
import { count, time } from './common.ts';

const objectId = z.string().regex(/^(?:[0-9a-f]{40}|[0-9a-f]{64})$/);
const text = z.string().max(4096);

export const repository = z.object({
  remote: text
    .nullable()
    .describe('Host and path, such as example.com/team/shop. It never holds credentials.'),
  branch: text.nullable(),
  commit: objectId.nullable().describe('The commit that was checked out when the run started'),
});
export type Repository = z.infer<typeof repository>;

export const treeManifest = z.object({
  repository,
  tree: objectId.describe('The git tree of the files, without those that were untracked before the run'),
  files: z
    .array(
      z.object({
        path: text,
        mode: z
          .string()
          .regex(/^\d{6}$/)
          .optional(),
        id: objectId.optional(),
      }),
    )
    .max(MAX_MANIFEST_FILES)
    .optional()
    .describe(
      'How that tree differs from the commit; a file with no id was deleted. Absent if there are too many.',
    ),
  untracked: z
    .array(z.string().max(64))
    .max(MAX_MANIFEST_FILES)
    .describe(
      'A hash of the path and content of each file that was untracked before the run and is unchanged',
    ),
});
export type TreeManifest = z.infer<typeof treeManifest>;

const concern = z.object({ kind: z.string(), path: z.string().optional() });

export const receiptPredicate = treeManifest.omit({ tree: true }).extend({
  run: z.object({
    id: z.string(),
    owner: z.string(),
    host: z.string().nullable(),
    started_at: time,
    finished_at: time,
  }),
  fingerprint: objectId.describe('The git tree of all tested files, the untracked ones included'),
  workflow: z.object({
    name: z.string(),
    version: count,
    hash: z.string(),
    source_hash: z
      .string()
      .describe('Of the definition as it is written, without what it extends or invokes'),
  }),
  enforcement: z.enum(['enforced', 'draft', 'advisory', 'observe', 'forced']),
  states: z.array(z.string()),
  unproven: z
    .array(z.string())
    .describe('The checks that guard a transition and have not passed on the final files'),
  checks: z.array(
    z.object({
      name: z.string(),
      command: z.string(),
      result: z.enum(['pass', 'fail']),
      counts: z.object({ passed: count, failed: count, skipped: count }).optional(),
      failed_earlier: z.boolean(),
    }),
  ),
  approvals: z.array(z.object({ of: z.string(), by: z.string(), at: time, concerns: z.array(concern) })),
  exceptions: z.array(z.object({ tool: z.string(), rule: z.string(), by: z.string(), at: time })),
  reported: z.array(concern).describe('Concerns that the workflow only reports'),
  changed_by_others: z.array(z.string()),
});
export type ReceiptPredicate = z.infer<typeof receiptPredicate>;

export const receiptStatement = z.object({
  _type: z.literal(STATEMENT_TYPE),
  subject: z.tuple([z.object({ name: z.string(), digest: z.object({ gitTree: objectId }) })]),
  predicateType: z.literal(PREDICATE_TYPE),
  predicate: receiptPredicate,
});
export type ReceiptStatement = z.infer<typeof receiptStatement>;

export const receiptEnvelope = z
  .object({
    payloadType: z.literal(PAYLOAD_TYPE),
    payload: z.base64().describe('An in-toto statement'),
    signatures: z.array(z.object({ keyid: z.string().optional(), sig: z.base64() })).max(10),
  })
  .describe('A DSSE envelope');
export type ReceiptEnvelope = z.infer<typeof receiptEnvelope>;

export const receiptKey = z.object({
  id: z.string(),
  public_key: z.string().describe('Ed25519, as PEM'),
  created_at: time,
  retired_at: time.nullable(),
});
export type ReceiptKey = z.infer<typeof receiptKey>;
