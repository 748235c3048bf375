// A report that was there before the run, untracked and not ignored, is part of the run's start. When a check rewrites
// it, the fingerprint keeps the old content until something else changes the file.
import type { KnownTree } from '@statewright/engine/tree-facts';
import { join } from 'node:path';
import { askGit, splitRecords, toDisplayPath, type GitPath } from './git.ts';
import { Leftovers } from './leftovers.ts';
import type { ObjectStore } from './object-store.ts';
import { createEntryFinder, diffTrees, editTree, type TreeEdits } from './tree-objects.ts';

/** A formatter may rewrite an untracked source file too, and that is a change. */
const REPORT_NAME = /\.(xml|html|json|jsonl|log|txt|csv|tap|trx|out|info|lcov|prof|db|sqlite3?|png)$/;

async function findRewrittenReports(
  store: ObjectStore,
  { root, start, latest }: KnownTree,
  id: string,
  mayBeReport: (path: GitPath) => boolean,
): Promise<GitPath[]> {
  const findStartEntry = createEntryFinder(store, start);
  const rewritten: GitPath[] = [];
  for (const { path, before, after } of await diffTrees(store, latest, id)) {
    const isCandidate = before && after && REPORT_NAME.test(path) && mayBeReport(path);
    if (isCandidate && (await findStartEntry(path))?.id === before.id) rewritten.push(path);
  }
  if (rewritten.length === 0) return [];
  const pathspecs = rewritten.slice(0, 100).map((path) => `:(literal)${toDisplayPath(path)}`);
  const untracked = await askGit(['ls-files', '--others', '-z', '--', ...pathspecs], {
    cwd: root,
    env: store.env,
  });
  // Outside a repository nothing tells a report from the project's own data.
  return untracked ? splitRecords(untracked) : [];
}

/** Gives the fingerprint with those reports as they were. `mayBeReport` is given only when a check has just ended. */
export async function keepOldReports(
  store: ObjectStore,
  known: KnownTree,
  id: string,
  mayBeReport?: (path: GitPath) => boolean,
): Promise<string> {
  const reports = new Leftovers(known.root, join(store.folder, 'old-reports.json'));
  const paths = mayBeReport
    ? await findRewrittenReports(store, known, id, mayBeReport)
    : reports.listUnchanged();
  if (mayBeReport) {
    for (const path of paths) reports.adopt(path);
    reports.save();
  }
  const findStartEntry = createEntryFinder(store, known.start);
  const edits: TreeEdits = new Map();
  for (const path of paths) edits.set(path, await findStartEntry(path));
  return editTree(store, id, edits);
}
