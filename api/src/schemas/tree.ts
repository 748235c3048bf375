import {
  MAX_CHANGED_FILES,
  MAX_CHECKOUTS,
  MAX_FAILURE_NAMES,
  MAX_WEAKENINGS,
  WEAKENING_KINDS,
  type KnownTree,
  type TestReport,
  type TreeObservation,
} from '@statewright/engine/tree-facts';
import { z } from 'zod';
import { count, note } from './common.ts';

const path = z.string().min(1).max(4096);
const fingerprint = z.string().max(200);
const lineCounts = z.object({ added: count, removed: count });

const changedFile = lineCounts.extend({
  path,
  status: z.enum(['added', 'modified', 'deleted']),
  version: fingerprint,
  role: z.enum(['test', 'settings']).optional(),
  recent: lineCounts.optional(),
});

const treeObservation: z.ZodType<TreeObservation, TreeObservation> = z.object({
  root: path,
  id: fingerprint,
  problem: note.optional(),
  changes: z
    .object({
      since: fingerprint,
      files: z.array(changedFile).max(MAX_CHANGED_FILES),
      omitted: count.optional(),
      weakened: z.array(z.object({ path, kind: z.enum(WEAKENING_KINDS), detail: note })).max(MAX_WEAKENINGS),
    })
    .optional(),
});

export const treeObservations = z.array(treeObservation).max(MAX_CHECKOUTS);

export const knownTree: z.ZodType<KnownTree, KnownTree> = z.object({
  root: z.string(),
  start: z.string(),
  testsWritten: z.string(),
  latest: z.string(),
});

const names = z.array(note).max(MAX_FAILURE_NAMES);

export const testReport: z.ZodType<TestReport, TestReport> = z.object({
  runner: z.string().max(200),
  end: z.enum(['finished', 'load_failed', 'unfinished', 'not_run']),
  passed: count,
  failed: count,
  skipped: count,
  unit: z.literal('packages').optional(),
  partial: z.literal(true).optional(),
  filtered: z.literal(true).optional(),
  stoppedEarly: z.literal(true).optional(),
  failures: names,
  unloadable: names.optional(),
});
