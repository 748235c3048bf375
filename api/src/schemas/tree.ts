import {
  MAX_CHANGED_FILES,
  MAX_CHECKOUTS,
  MAX_FAILURE_NAMES,
  MAX_WEAKENINGS,
  WEAKENING_KINDS,
  type KnownTree,
  type TestReport,
} from '@statewright/engine/tree-facts';
import { z } from 'zod';
import {
  HIDDEN_REASONS,
  MAX_DIFF_CHARACTERS,
  MAX_FILE_DIFF_CHARACTERS,
  type ReportedTree,
} from '../diffs.ts';
import { count, note } from './common.ts';
import { treeManifest } from './receipts.ts';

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

const fileDiff = z.object({
  path,
  patch: z.string().max(MAX_FILE_DIFF_CHARACTERS).describe('The hunks of a unified diff'),
  lines_cut: count.optional().describe('How many more lines the patch has'),
  hidden: z.enum(HIDDEN_REASONS).optional().describe('Why the file is only named'),
});

export const changeDiff = z.object({ files: z.array(fileDiff.extend({ root: path })) });
export type ChangeDiff = z.infer<typeof changeDiff>;

const treeObservation: z.ZodType<ReportedTree, ReportedTree> = z.object({
  root: path,
  id: fingerprint,
  problem: note.optional(),
  manifest: treeManifest.optional(),
  changes: z
    .object({
      since: fingerprint,
      files: z.array(changedFile).max(MAX_CHANGED_FILES),
      omitted: count.optional(),
      weakened: z.array(z.object({ path, kind: z.enum(WEAKENING_KINDS), detail: note })).max(MAX_WEAKENINGS),
    })
    .optional(),
  diff: z
    .array(fileDiff)
    .max(MAX_CHANGED_FILES)
    .refine(
      (files) => files.reduce((length, { patch }) => length + patch.length, 0) <= MAX_DIFF_CHARACTERS,
      `A diff may have ${MAX_DIFF_CHARACTERS} characters in all.`,
    )
    .optional()
    .describe('The contents of `changes`, for people to read. They are not logged.'),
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
