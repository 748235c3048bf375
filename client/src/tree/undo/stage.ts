// Decides which files an undo puts back, and takes their content from the saved states.
import type { UndoPlan } from '@statewright/engine/tree-facts';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { takeFingerprint } from '../fingerprint.ts';
import { runGit, toDisplayPath } from '../git.ts';
import { createIgnoredMatcher } from '../hidden-files.ts';
import { loadLeftovers } from '../leftovers.ts';
import type { ObjectStore } from '../object-store.ts';
import { createGitOptions, openRepository } from '../repository.ts';
import { openRunStore, type RunLocation, type TreeContext } from '../saved-states.ts';
import { findEnclosingRoot } from '../subfolder.ts';
import { diffTrees, MODES, type TreeEntry } from '../tree-objects.ts';
import {
  findStagedUndo,
  readStagedSide,
  readVersion,
  stageReplacements,
  type FileLocation,
  type FileVersion,
  type Replacement,
  type SkippedFile,
  type StagedUndo,
} from './staged-undo.ts';

/** A saved state to go back to: all of a checkout, or only these paths. */
export interface RestorePoint {
  root: string;
  treeId: string;
  paths?: string[];
}

export function listViolationPoints({ violations }: UndoPlan): RestorePoint[] {
  const points = new Map<string, Required<RestorePoint>>();
  for (const { root, path, restore } of violations) {
    const point = points.get(`${restore} ${root}`) ?? { root, treeId: restore, paths: [] };
    point.paths.push(path);
    points.set(`${restore} ${root}`, point);
  }
  return [...points.values()];
}

/** Where the state was last entered. A checkout that the run came to later goes back to its start. */
export function listStatePoints({ checkouts, entered }: UndoPlan, state: string): RestorePoint[] {
  const entry = entered.findLast((candidate) => candidate.state === state);
  if (!entry) {
    const states = [...new Set(entered.map((candidate) => candidate.state))].join(', ');
    throw new Error(`The run has not been in a state "${state}". It has been in: ${states}.`);
  }
  return checkouts
    .map(({ root, start }) => ({ root, treeId: entry.trees.find((tree) => tree.root === root)?.id || start }))
    .filter(({ root, treeId }) => treeId !== '' && existsSync(root));
}

/** The innermost repository of the checkout that holds the file. */
function findOwner(root: string, file: string): string {
  const folder = dirname(file);
  return folder.length <= root.length
    ? root
    : existsSync(join(folder, '.git'))
      ? folder
      : findOwner(root, folder);
}

type BlobReader = (file: FileLocation, entry: TreeEntry) => Promise<Buffer>;

/** Reads files as a checkout would write them, with the repository's line ends and smudge filters. */
function createBlobReader(store: ObjectStore, top: string): BlobReader {
  const repositories = new Map<string, ReturnType<typeof openRepository>>();
  return async ({ root, path }, { id, mode }) => {
    if (mode === MODES.symlink) return store.runGit(['cat-file', 'blob', id]);
    const file = `${root}/${toDisplayPath(path)}`;
    const owner = findOwner(top, file);
    const repository = repositories.get(owner) ?? openRepository(store, owner);
    repositories.set(owner, repository);
    const options = createGitOptions(store, await repository);
    return runGit(['cat-file', '--filters', `--path=${file.slice(owner.length + 1)}`, id], options);
  };
}

/** Git records only whether a file is executable, so its other permissions stay as they are. */
function chooseMode({ mode }: TreeEntry, current: FileVersion | undefined): FileVersion['mode'] {
  if (mode === MODES.symlink) return 'symlink';
  const permissions = typeof current?.mode === 'number' ? current.mode & ~0o111 : 0o644;
  return mode === MODES.executable ? permissions | ((permissions & 0o444) >> 2) : permissions;
}

async function planCheckout(context: TreeContext, runId: string, root: string, points: RestorePoint[]) {
  const store = openRunStore(context, root, runId);
  if (!store.exists()) throw new Error(`This machine has no saved files of run ${runId} for ${root}.`);
  const leftovers = loadLeftovers(context, root);
  const fingerprint = await takeFingerprint(root, {
    store,
    stateFolder: context.stateFolder,
    now: context.now(),
    isLeftover: (path) => leftovers.has(path),
  });
  const isIgnored = createIgnoredMatcher(store, fingerprint);
  const readBlob = createBlobReader(store, await findEnclosingRoot(root, store.env));
  const replacements = new Map<string, Replacement>();
  const skipped: SkippedFile[] = [];
  for (const { treeId, paths } of points) {
    for (const { path, before, after } of await diffTrees(store, treeId, fingerprint.id)) {
      if (replacements.has(path) || (paths && !paths.includes(toDisplayPath(path)))) continue;
      const file = { root, path };
      const current = readVersion(file);
      if (before?.mode === MODES.submodule || after?.mode === MODES.submodule) {
        skipped.push({ ...file, reason: 'it is a submodule whose files are not on this machine' });
      } else if (current && !(before && after) && isIgnored(path)) {
        skipped.push({ ...file, reason: 'git ignores it, or did earlier in the run' });
      } else {
        const version = before && {
          mode: chooseMode(before, current),
          content: await readBlob(file, before),
        };
        replacements.set(path, { ...file, version });
      }
    }
  }
  return { replacements: [...replacements.values()], skipped };
}

/** Saves what the undo will replace. No file of the project changes until it is applied. */
export async function stageUndo(
  context: TreeContext,
  run: RunLocation,
  points: RestorePoint[],
): Promise<StagedUndo> {
  const roots = [...new Set(points.map(({ root }) => root))];
  const plans = await Promise.all(
    roots.map((root) =>
      planCheckout(
        context,
        run.runId,
        root,
        points.filter((point) => point.root === root),
      ),
    ),
  );
  return stageReplacements(
    context,
    run.root,
    plans.flatMap(({ replacements }) => replacements),
    plans.flatMap(({ skipped }) => skipped),
  );
}

/** Stages the way back from an earlier undo. */
export function stageRedo(context: TreeContext, projectRoot: string, undoId: string): StagedUndo {
  const earlier = findStagedUndo(context, undoId);
  if (!earlier)
    throw new Error(`Nothing is saved under "${undoId}". What an undo replaces is kept for up to 30 days.`);
  return stageReplacements(context, projectRoot, readStagedSide(earlier, 'replaced'));
}
