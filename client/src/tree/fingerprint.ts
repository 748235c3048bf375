// A fingerprint is the id of the git tree that holds a checkout's files as they are on disk. Usually it costs one
// `git status` against the baseline: the few files that differ are hashed here and laid over the baseline's tree.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ifPresent, readText } from '../files.ts';
import { findProject } from '../project.ts';
import {
  advanceBaseline,
  createBaselineOptions,
  draftBaseline,
  isRuleFile,
  loadBaseline,
  readRuleFile,
  type Baseline,
  type BaselineDraft,
} from './baseline.ts';
import { CACHE_MARKERS } from './caches.ts';
import { askGit, runGit, toDiskPath, toDisplayPath, toGitPath, type GitPath } from './git.ts';
import type { ObjectStore } from './object-store.ts';
import { createGitOptions, type Repository } from './repository.ts';
import { checkUntrackedSize } from './size-limits.ts';
import { readFileStats, readStatus, type DirtyFile } from './status.ts';
import { findEnclosingRoot } from './subfolder.ts';
import { createEntryFinder, editTree, MODES, type TreeEdits, type TreeEntry } from './tree-objects.ts';

export interface FingerprintOptions {
  store: ObjectStore;
  /** Left out of the fingerprint, should it be inside the checkout. */
  stateFolder: string;
  now: number;
  /** Whether to leave out an untracked file or nested repository. The path is from the top of the checkout. */
  isLeftover(path: GitPath): boolean | Promise<boolean>;
}

export interface Fingerprint {
  id: string;
  /** From the top of the checkout. An ignored folder is one entry that ends in a slash. */
  ignored: GitPath[];
  /** The ignore rules now in force, by the folder that they apply to: empty for the top, or ending in a slash. */
  readIgnoreRules(): [folder: GitPath, rules: string][];
  /** Where the checkout is, if it is one folder of a repository. The rules' folders are from that repository's top. */
  subfolder?: GitPath;
}

/** What differs from a baseline and belongs in the fingerprint. */
interface Differences {
  written: DirtyFile[];
  deleted: GitPath[];
  nestedRepositories: GitPath[];
  ignored: GitPath[];
}

/** With more than this, a new baseline is cheaper than hashing the same files for every fingerprint. */
const MAX_OVERLAY_FILES = 16;
const MAX_OVERLAY_BYTES = 512 * 1024;

/** A folder that is no repository and takes longer to list, such as a home folder, is far over the size limits. */
const PLAIN_FOLDER_TIMEOUT_SECONDS = 5;

const CARRIAGE_RETURN = 13;

/** The untracked folders that say of themselves that they are caches. One that holds a tracked file is none. */
async function findCacheFolders(
  store: ObjectStore,
  baseline: BaselineDraft,
  untracked: GitPath[],
): Promise<GitPath[]> {
  const folders: GitPath[] = [];
  for (const path of untracked) {
    if (!CACHE_MARKERS.some((marker) => path.endsWith(`/${marker}`))) continue;
    const folder = `${dirname(path)}/`;
    const tracked = await runGit(
      ['ls-files', '--', `:(literal)${toDisplayPath(folder)}`],
      createGitOptions(store, baseline.repository, join(baseline.repository.gitDir, 'index')),
    );
    if (tracked.length === 0) folders.push(folder);
  }
  return folders;
}

async function findDifferences(
  options: FingerprintOptions,
  baseline: BaselineDraft,
  prefix: GitPath,
): Promise<Differences> {
  const { root, gitDir } = baseline.repository;
  const { modified, deleted, untracked, ignored } = await readStatus({
    ...createBaselineOptions(options.store, baseline),
    ...(gitDir === options.store.folder && { timeoutSeconds: PLAIN_FOLDER_TIMEOUT_SECONDS }),
  });
  const cacheFolders = await findCacheFolders(options.store, baseline, untracked);
  const added: GitPath[] = [];
  const nestedRepositories: GitPath[] = [];
  for (const path of untracked) {
    if (cacheFolders.some((folder) => path.startsWith(folder)) || (await options.isLeftover(prefix + path)))
      continue;
    if (!path.endsWith('/')) added.push(path);
    // Another worktree is a checkout of its own, wherever it is.
    else if (!findProject(root).worktrees.includes(`${root}/${toDisplayPath(path.slice(0, -1))}`)) {
      nestedRepositories.push(path.slice(0, -1));
    }
  }
  checkUntrackedSize(
    added.map((path) => prefix + path),
    (path) => readFileStats(root, path.slice(prefix.length))?.size ?? 0,
  );

  for (const path of baseline.submodules) {
    const stats = readFileStats(root, path);
    if (!stats?.isDirectory()) deleted.push(path);
    else if (readdirSync(toDiskPath(root, path)).length > 0) nestedRepositories.push(path);
    if (stats && !stats.isDirectory()) added.push(path);
  }
  return { written: [...modified, ...added.map((path) => ({ path }))], deleted, nestedRepositories, ignored };
}

/** Gives nothing where git might store other bytes than a file holds, or where there is too much to hash each time. */
function hashDifferences(
  store: ObjectStore,
  baseline: Baseline,
  { written, deleted }: Differences,
): TreeEdits | undefined {
  const { root, tracksExecutableBit } = baseline.repository;
  if (written.length + deleted.length > MAX_OVERLAY_FILES) return undefined;
  const edits: TreeEdits = new Map(deleted.map((path) => [path, undefined]));
  let bytes = 0;
  for (const { path, mode } of written) {
    const stats = readFileStats(root, path);
    if (baseline.hasFilters || !stats?.isFile() || (bytes += stats.size) > MAX_OVERLAY_BYTES)
      return undefined;
    const content = ifPresent(() => readFileSync(toDiskPath(root, path)));
    if (!content || content.includes(CARRIAGE_RETURN)) return undefined;
    const newMode = tracksExecutableBit && stats.mode & 0o100 ? MODES.executable : MODES.file;
    edits.set(path, { mode: mode ?? newMode, id: store.write('blob', content) });
  }
  return edits;
}

/** Compares the files with the saved baseline, or with a new one where that no longer says which files count. */
async function compareWithBaseline(options: FingerprintOptions, root: string, prefix: GitPath) {
  const { store, stateFolder, now } = options;
  const advance = async (previous: BaselineDraft, differences: Differences) => {
    const paths = { written: differences.written.map(({ path }) => path), deleted: differences.deleted };
    return {
      baseline: await advanceBaseline(store, previous, paths, now),
      differences,
      edits: new Map() as TreeEdits,
    };
  };

  const baseline = loadBaseline(store, root);
  if (baseline) {
    const differences = await findDifferences(options, baseline, prefix);
    const changed = [...differences.deleted, ...differences.written.map(({ path }) => path)];
    // Git takes an index that was removed meanwhile for an empty one.
    if (!changed.some(isRuleFile) && existsSync(baseline.indexFile)) {
      const edits = hashDifferences(store, baseline, differences);
      return edits ? { baseline, differences, edits } : advance(baseline, differences);
    }
  }
  const draft = await draftBaseline(store, root, stateFolder);
  return advance(draft, await findDifferences(options, draft, prefix));
}

/** A nested repository that matches its commit is recorded as that commit, as git does. Otherwise it is a folder. */
async function createNestedEntry(
  store: ObjectStore,
  repository: Repository,
  treeId: string,
): Promise<TreeEntry> {
  const head = await askGit(['rev-parse', 'HEAD', 'HEAD^{tree}'], createGitOptions(store, repository));
  const [commitId, committedTreeId] = head?.toString().split('\n') ?? [];
  return commitId && committedTreeId === treeId
    ? { mode: MODES.submodule, id: commitId }
    : { mode: MODES.folder, id: treeId };
}

function readIgnoreRules(
  { repository, ruleFiles }: Baseline,
  ignored: GitPath[],
  prefix: GitPath,
): [GitPath, string][] {
  const outside = repository.excludeFiles.map((file): [GitPath, string] => [
    prefix,
    toGitPath(readText(file) ?? ''),
  ]);
  const inside = [...ruleFiles, ...ignored]
    .filter((path) => basename(path) === '.gitignore')
    .sort()
    .map((path): [GitPath, string] => [
      prefix + path.slice(0, -'.gitignore'.length),
      readRuleFile(repository.root, path),
    ]);
  return [...outside, ...inside];
}

async function fingerprintRepository(
  options: FingerprintOptions,
  root: string,
  prefix: GitPath,
): Promise<Fingerprint & { repository: Repository }> {
  const { baseline, differences, edits } = await compareWithBaseline(options, root, prefix);
  const nested = await Promise.all(
    differences.nestedRepositories.map(async (path) => {
      const inner = await fingerprintRepository(
        options,
        `${root}/${toDisplayPath(path)}`,
        `${prefix}${path}/`,
      );
      edits.set(path, await createNestedEntry(options.store, inner.repository, inner.id));
      return inner;
    }),
  );
  return {
    id: await editTree(options.store, baseline.treeId, edits),
    repository: baseline.repository,
    ignored: [
      ...differences.ignored.map((path) => prefix + path),
      ...nested.flatMap(({ ignored }) => ignored),
    ],
    readIgnoreRules: () => [
      ...readIgnoreRules(baseline, differences.ignored, prefix),
      ...nested.flatMap((inner) => inner.readIgnoreRules()),
    ],
  };
}

/** Saves the checkout's files in the store. Throws, saying what to do, if that cannot be done. */
export async function takeFingerprint(root: string, options: FingerprintOptions): Promise<Fingerprint> {
  const top = await findEnclosingRoot(root, options.store.env);
  if (top === root) return fingerprintRepository(options, root, '');

  const subfolder = toGitPath(`${root.slice(top.length + 1)}/`);
  const isInside = (path: GitPath): boolean => path.startsWith(subfolder);
  const isLeftover = (path: GitPath) => !isInside(path) || options.isLeftover(path.slice(subfolder.length));
  const whole = await fingerprintRepository({ ...options, isLeftover }, top, '');
  const entry = await createEntryFinder(options.store, whole.id)(subfolder.slice(0, -1));
  return {
    ...whole,
    id: await editTree(options.store, entry?.id, new Map()),
    ignored: whole.ignored.filter(isInside).map((path) => path.slice(subfolder.length)),
    subfolder,
  };
}
