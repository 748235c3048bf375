// Where saved states are kept: trees/<checkout>/runs/<run>/ is one object store, so pruning a run removes one folder.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ifPresent, readText, writeText } from '../files.ts';
import type { Environment } from './git.ts';
import { ObjectStore } from './object-store.ts';

export interface TreeContext {
  env: Environment;
  stateFolder: string;
  now(): number;
}

export interface RunLocation {
  /** Where the session was opened, if below `root`. The settings nearest to it apply. */
  folder?: string;
  runId: string;
  /** The top folder of the session's own checkout. */
  root: string;
}

const DAY_MS = 24 * 3600_000;
const MAX_UNUSED_DAYS = 30;

/** Of one checkout's runs, or of its undos. Those that were used within the last day are kept in any case. */
const MAX_KEPT = 20;

const toFolderName = (text: string): string =>
  `${basename(text)
    .replace(/[^\w-]/g, '_')
    .slice(0, 40)}-${createHash('sha256').update(text).digest('hex').slice(0, 12)}`;

export const getCheckoutFolder = ({ stateFolder }: TreeContext, root: string): string =>
  join(stateFolder, 'trees', toFolderName(root));

export const openRunStore = (context: TreeContext, root: string, runId: string): ObjectStore =>
  new ObjectStore(join(getCheckoutFolder(context, root), 'runs', toFolderName(runId)), context.env);

export const listFolder = (folder: string): string[] =>
  (ifPresent(() => readdirSync(folder)) ?? []).map((name) => join(folder, name));

const readLastUse = (folder: string): number | undefined =>
  Number(readText(join(folder, 'last-used'))) || undefined;

/** Makes a run's or an undo's folder, and keeps it from being pruned. It writes at most once an hour. */
export function markAsUsed(folder: string, now: number): void {
  if (now - (readLastUse(folder) ?? 0) < 3600_000) return;
  // The folder holds copies of the user's files.
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeText(join(folder, 'last-used'), String(now));
}

/** Gives how many are left. */
function pruneFolders(parent: string, now: number): number {
  const newestFirst = listFolder(parent)
    // One without a date is being made.
    .map((folder) => ({ folder, days: (now - (readLastUse(folder) ?? now)) / DAY_MS }))
    .sort((a, b) => a.days - b.days);
  const stale = newestFirst.filter(({ days }, index) => days > (index < MAX_KEPT ? MAX_UNUSED_DAYS : 1));
  for (const { folder } of stale) rmSync(folder, { recursive: true, force: true });
  return newestFirst.length - stale.length;
}

export function pruneSavedStates(context: TreeContext): void {
  for (const checkout of listFolder(join(context.stateFolder, 'trees'))) {
    const kept = ['runs', 'undos'].map((kind) => pruneFolders(join(checkout, kind), context.now()));
    if (kept.every((count) => count === 0)) rmSync(checkout, { recursive: true, force: true });
  }
}

export function removeSavedStates(context: TreeContext, root: string): void {
  rmSync(getCheckoutFolder(context, root), { recursive: true, force: true });
}
