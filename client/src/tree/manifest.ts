// Relates a fingerprint to the repository's commits, so that a receipt can be checked against one of them.
import type { Repository, TreeManifest } from '@statewright/api';
import { MAX_MANIFEST_FILES, normalizeRemote } from '@statewright/api/receipts';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readText, writeText } from '../files.ts';
import { realPath } from '../real-path.ts';
import { askGit, toDisplayPath, type Environment } from './git.ts';
import type { ObjectStore } from './object-store.ts';
import { diffTrees, editTree } from './tree-objects.ts';

/** Stands for an untracked file in a receipt, without giving its name away. */
export const hashUntrackedFile = (path: string, id: string): string =>
  createHash('sha256').update(`${path}\0${id}`).digest('hex').slice(0, 32);

/** A folder may be named from the checkout, or through a symlink. */
export const identifyRemote = (address: string, root: string): string =>
  normalizeRemote(/^[./]/.test(address) ? realPath(address, root) : address);

/** The checkout's remotes by name, `origin` first. */
export async function listRemotes(
  root: string,
  env: Environment,
): Promise<[name: string, address: string][]> {
  const listing = (await askGit(['remote', '-v'], { cwd: root, env }))?.toString() ?? '';
  return [...listing.matchAll(/^(\S+)\t(.*) \(fetch\)/gm)]
    .map(([, name = '', address = '']): [string, string] => [name, address])
    .sort(([a], [b]) => Number(b === 'origin') - Number(a === 'origin'));
}

async function readRepository(root: string, env: Environment): Promise<Repository & { tree?: string }> {
  if (!existsSync(join(root, '.git'))) return { remote: null, branch: null, commit: null };
  const ask = async (...args: string[]) => (await askGit(args, { cwd: root, env }))?.toString().trim();
  const [[[, address] = []], branch, head] = await Promise.all([
    listRemotes(root, env),
    ask('symbolic-ref', '--short', 'HEAD'),
    ask('rev-parse', 'HEAD', 'HEAD^{tree}'),
  ]);
  const [commit = null, tree] = head?.split('\n') ?? [];
  return { remote: address ? identifyRemote(address, root) : null, branch: branch ?? null, commit, tree };
}

/** Git is asked once a run, since the agent may commit or switch branches afterwards. */
async function readRepositoryAtStart(store: ObjectStore, root: string): ReturnType<typeof readRepository> {
  const file = join(store.folder, 'repository.json');
  const saved = readText(file);
  if (saved !== undefined) return JSON.parse(saved) as Repository;
  const repository = await readRepository(root, store.env);
  writeText(file, JSON.stringify(repository));
  return repository;
}

/** `start` and `id` are the fingerprints at the run's start and now. */
export async function buildManifest(
  store: ObjectStore,
  root: string,
  start: string,
  id: string,
): Promise<TreeManifest> {
  const { tree: committed, ...repository } = await readRepositoryAtStart(store, root);
  // With no commit every file is untracked, and a receipt that left them all out would say nothing.
  if (!committed) return { repository, tree: id, untracked: [] };
  const changedInRun = new Set((await diffTrees(store, start, id)).map(({ path }) => path));
  const changes = await diffTrees(store, committed, id);
  const untracked = new Set(changes.filter(({ path, before }) => !before && !changedInRun.has(path)));
  const files = changes
    .filter((change) => !untracked.has(change))
    .map(({ path, after }) => ({ path: toDisplayPath(path), ...after }));
  return {
    repository,
    tree: await editTree(store, id, new Map([...untracked].map(({ path }) => [path, undefined]))),
    files: files.length <= MAX_MANIFEST_FILES ? files : undefined,
    untracked: [...untracked]
      .slice(0, MAX_MANIFEST_FILES)
      .map(({ path, after }) => hashUntrackedFile(toDisplayPath(path), after?.id ?? '')),
  };
}
