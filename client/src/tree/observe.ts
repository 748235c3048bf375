// Looks at a run's checkouts and reports what the engine needs to know of them.
import type { ReportedTree } from '@statewright/api/diffs';
import { MAX_CHECKOUTS, type KnownTree } from '@statewright/engine/tree-facts';
import { existsSync } from 'node:fs';
import { errorMessage } from '../json.ts';
import { createFileClassifier } from '../test-changes/classify.ts';
import { describeChanges, type ChangeRules } from './changes.ts';
import { takeFingerprint } from './fingerprint.ts';
import { askGit, toDisplayPath, type GitPath } from './git.ts';
import { findHiddenFiles } from './hidden-files.ts';
import { loadLeftovers } from './leftovers.ts';
import type { ObjectStore } from './object-store.ts';
import { keepOldReports } from './old-reports.ts';
import { openRunRecord } from './run-record.ts';
import {
  markAsUsed,
  openRunStore,
  pruneSavedStates,
  type RunLocation,
  type TreeContext,
} from './saved-states.ts';
import { createEntryFinder } from './tree-objects.ts';
import { buildManifest } from './manifest.ts';

export interface ObserveRequest extends RunLocation {
  known: KnownTree[];
  /** Worktrees to look at besides the session's own and the known ones. */
  otherRoots?: string[];
  /** Worktrees that the last call made. It may have changed them too, so they start from their commit. */
  newRoots?: string[];
  /** Set when a check has just ended. New untracked files are then its leftovers, apart from these absolute paths. */
  afterCheck?: { except: string[] };
}

async function startFromCommit(store: ObjectStore, root: string): Promise<KnownTree | undefined> {
  const start = (await askGit(['rev-parse', '--verify', 'HEAD^{tree}'], { cwd: root, env: store.env }))
    ?.toString()
    .trim();
  return start ? { root, start, testsWritten: start, latest: start } : undefined;
}

async function observeCheckout(
  context: TreeContext,
  { runId, root: ownRoot, known: knownTrees, newRoots = [], afterCheck }: ObserveRequest,
  root: string,
  rules: ChangeRules,
): Promise<ReportedTree> {
  const known = knownTrees.find((tree) => tree.root === root && tree.start !== '');
  if (!existsSync(root)) {
    if (!known || root === ownRoot) throw new Error(`${root} no longer exists.`);
    // A worktree that was removed has taken its changes with it.
    return { root, id: known.start, changes: { since: known.start, files: [], weakened: [] } };
  }
  const store = openRunStore(context, root, runId);
  markAsUsed(store.folder, context.now());
  if (!store.exists()) pruneSavedStates(context);

  const leftovers = loadLeftovers(context, root);
  const findKnownEntry = createEntryFinder(store, known?.latest ?? '');
  const isAfterCheck = afterCheck !== undefined && !!known?.latest;
  const decidesTests = (path: GitPath): boolean => rules.classify(toDisplayPath(path)) === 'settings';
  const isNewFromCheck = async (path: GitPath): Promise<boolean> =>
    isAfterCheck &&
    !decidesTests(path) &&
    !afterCheck.except.includes(`${root}/${toDisplayPath(path)}`) &&
    !(await findKnownEntry(path.replace(/\/$/, '')));

  const fingerprint = await takeFingerprint(root, {
    store,
    stateFolder: context.stateFolder,
    now: context.now(),
    async isLeftover(path) {
      if (!(await isNewFromCheck(path))) return leftovers.has(path);
      leftovers.adopt(path);
      return true;
    },
  });
  if (isAfterCheck) leftovers.save();
  const hiddenFiles = await findHiddenFiles(store, fingerprint, {
    root,
    isAfterCheck,
    decidesTests,
    isMadeByCheck: async (path) => leftovers.covers(path) || isNewFromCheck(path),
  });

  const mayBeReport = (path: GitPath): boolean => rules.classify(toDisplayPath(path)) === undefined;
  const id = known
    ? await keepOldReports(store, known, fingerprint.id, afterCheck && mayBeReport)
    : fingerprint.id;
  const earlier = known ?? (newRoots.includes(root) ? await startFromCommit(store, root) : undefined);
  if (id === earlier?.latest && !hiddenFiles && known) return { root, id };
  const manifest = await buildManifest(store, root, earlier?.start ?? id, id);
  if (!earlier) return { root, id, manifest };
  return { root, id, manifest, ...(await describeChanges(store, earlier, id, rules, hiddenFiles ?? [])) };
}

/** Never throws: a checkout that cannot be observed has a `problem`. */
export function observeTrees(context: TreeContext, request: ObserveRequest): Promise<ReportedTree[]> {
  const { root: ownRoot, known, otherRoots = [], newRoots = [] } = request;
  const roots = [...new Set([...known.map(({ root }) => root), ownRoot, ...otherRoots, ...newRoots])].slice(
    0,
    MAX_CHECKOUTS,
  );
  return Promise.all(
    roots.map(async (root) => {
      try {
        const { tests, share_diffs: sharesDiffs = true } = openRunRecord(context, request).settings;
        return await observeCheckout(context, request, root, {
          classify: createFileClassifier(tests),
          sharesDiffs,
        });
      } catch (error) {
        return { root, id: '', problem: errorMessage(error).slice(0, 1000) };
      }
    }),
  );
}
