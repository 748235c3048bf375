// A baseline is a private index with the id of its tree. Its content never changes once it is saved, so hooks that
// run in parallel share it without a lock.
import { createHash, randomUUID } from 'node:crypto';
import {
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  rmSync,
  statSync,
  utimesSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { ifPresent, readText, writeText } from '../files.ts';
import { CACHE_PATTERNS } from './caches.ts';
import { askGit, joinRecords, runGit, toDiskPath, type GitOptions, type GitPath } from './git.ts';
import type { ObjectStore } from './object-store.ts';
import { createGitOptions, openRepository, readRepositoryStamp, type Repository } from './repository.ts';
import { readFileStats } from './status.ts';

/** A baseline that has no tree yet. */
export interface BaselineDraft {
  repository: Repository;
  repositoryStamp: string;
  indexFile: string;
  submodules: GitPath[];
  /** Each .gitignore and .gitattributes in the index. */
  ruleFiles: GitPath[];
}

export interface Baseline extends BaselineDraft {
  treeId: string;
  /** Whether an attribute may make git store other bytes than a file holds, line ends aside. */
  hasFilters: boolean;
}

/** An index that has been replaced stays this long, for hooks that are still using it. */
const REPLACED_INDEX_LIFETIME_MS = 60_000;

export const isRuleFile = (path: GitPath): boolean => /(^|\/)\.git(ignore|attributes)$/.test(path);

const getBaselineFolder = (store: ObjectStore, root: string): string =>
  join(store.folder, 'baselines', createHash('sha256').update(root).digest('hex').slice(0, 16));

export function createBaselineOptions(
  store: ObjectStore,
  { repository, indexFile }: BaselineDraft,
): GitOptions {
  const options = createGitOptions(store, repository, indexFile);
  return {
    ...options,
    config: { ...options.config, 'core.excludesFile': join(dirname(indexFile), 'exclude') },
  };
}

/** Gives nothing if there is none, or if the user's index or settings have changed since it was made. */
export function loadBaseline(store: ObjectStore, root: string): Baseline | undefined {
  const text = readText(join(getBaselineFolder(store, root), 'baseline.json'));
  const baseline = text ? (JSON.parse(text) as Baseline) : undefined;
  if (!baseline || !existsSync(baseline.indexFile)) return undefined;
  return baseline.repositoryStamp === readRepositoryStamp(baseline.repository) ? baseline : undefined;
}

function copyIndex(source: string, folder: string): string {
  const copy = join(folder, `${randomUUID()}.index`);
  const stats = statSync(source, { throwIfNoEntry: false });
  if (!stats) return copy;
  copyFileSync(source, copy, constants.COPYFILE_FICLONE);
  // Git rereads the files that are as new as the index. A later date would hide an edit made in that same second.
  const seconds = Math.floor(stats.mtimeMs / 1000);
  utimesSync(copy, seconds, seconds);
  return copy;
}

function writeExcludeFile(folder: string, { root, excludeFiles }: Repository, stateFolder: string): void {
  const ownFiles = `/${relative(root, stateFolder).replaceAll('\\', '/').replace(/[*?[]/g, '\\$&')}/`;
  writeText(join(folder, 'exclude'), [readText(excludeFiles[0]), ...CACHE_PATTERNS, ownFiles, ''].join('\n'));
}

async function updateIndex(options: GitOptions, flags: string[], paths: GitPath[]): Promise<void> {
  if (paths.length > 0)
    await runGit(['update-index', ...flags, '-z', '--stdin'], { ...options, input: joinRecords(paths) });
}

/** Starts from a copy of the user's index, whose cached file dates spare git from reading every file. */
export async function draftBaseline(
  store: ObjectStore,
  root: string,
  stateFolder: string,
): Promise<BaselineDraft> {
  const repository = await openRepository(store, root);
  const repositoryStamp = readRepositoryStamp(repository);
  const folder = getBaselineFolder(store, root);
  mkdirSync(folder, { recursive: true });
  writeExcludeFile(folder, repository, stateFolder);
  const indexFile = copyIndex(join(repository.gitDir, 'index'), folder);
  const options = createGitOptions(store, repository, indexFile);

  const listing = `\0${(await runGit(['ls-files', '--stage', '-v', '-z'], options)).toString('latin1')}`;
  const findPaths = (pattern: RegExp): GitPath[] => [
    ...new Set([...listing.matchAll(pattern)].map(([, path = '']) => path)),
  ];
  // These two marks tell git not to look at a file. Only the files that a sparse checkout leaves out keep theirs.
  const assumedUnchanged = findPaths(/\0[hs] [^\t]+\t([^\0]+)/g);
  const skipped = findPaths(/\0[Ss] [^\t]+\t([^\0]+)/g).filter(
    (path) => !repository.isSparse || readFileStats(root, path),
  );
  await updateIndex(options, ['--no-assume-unchanged'], assumedUnchanged);
  await updateIndex(options, ['--no-skip-worktree'], skipped);

  return {
    repository,
    repositoryStamp,
    indexFile,
    submodules: findPaths(/\0[^Ss] 160000 [^\t]+\t([^\0]+)/g),
    ruleFiles: findPaths(/\t((?:[^\0]*\/)?\.git(?:ignore|attributes))(?=\0)/g),
  };
}

/** Git follows no symlink to read rules. */
export const readRuleFile = (root: string, path: GitPath): string =>
  (readFileStats(root, path)?.isFile() && ifPresent(() => readFileSync(toDiskPath(root, path), 'latin1'))) ||
  '';

function detectFilters({ root, attributeFiles }: Repository, ruleFiles: GitPath[]): boolean {
  const texts = [
    ...attributeFiles.map((file) => readText(file) ?? ''),
    ...ruleFiles.filter((path) => path.endsWith('attributes')).map((path) => readRuleFile(root, path)),
  ];
  return texts.some((text) => /\s(filter|ident|working-tree-encoding)\b/.test(text));
}

/** Copies what no commit holds, such as a staged file, since `git gc` may drop it at any time. */
async function keepUncommittedObjects(
  store: ObjectStore,
  draft: BaselineDraft,
  treeId: string,
): Promise<void> {
  if (draft.repository.gitDir === store.folder) return;
  const head = await askGit(
    ['rev-parse', '--verify', 'HEAD^{tree}'],
    createGitOptions(store, draft.repository),
  );
  if (head?.toString().trim() === treeId) return;
  await store.runGit(
    [
      'pack-objects',
      '--revs',
      '--quiet',
      '--window=0',
      '--compression=1',
      join(store.objectFolder, 'pack/pack'),
    ],
    `${treeId}\n${head ? `^${head.toString()}` : ''}`,
  );
}

function removeReplacedIndexes(folder: string, now: number): void {
  for (const name of readdirSync(folder).filter((name) => name.endsWith('.replaced'))) {
    const marker = join(folder, name);
    if (now - Number(readText(marker)) < REPLACED_INDEX_LIFETIME_MS) continue;
    for (const file of [marker.replace(/\.replaced$/, ''), marker]) rmSync(file, { force: true });
  }
}

/** Has git take in these files, with its filters and line-end conversion, and saves the result as the baseline. */
export async function advanceBaseline(
  store: ObjectStore,
  previous: BaselineDraft | Baseline,
  { written, deleted }: { written: GitPath[]; deleted: GitPath[] },
  now: number,
): Promise<Baseline> {
  const folder = dirname(previous.indexFile);
  const draft = {
    ...previous,
    indexFile: 'treeId' in previous ? copyIndex(previous.indexFile, folder) : previous.indexFile,
    submodules: previous.submodules.filter((path) => !deleted.includes(path)),
    ruleFiles: [...new Set([...previous.ruleFiles, ...written.filter(isRuleFile)])],
  };
  const options = createBaselineOptions(store, draft);
  await updateIndex(options, ['--force-remove'], deleted);
  await updateIndex(options, ['--add', '--remove', '--replace'], written);
  const treeId = (await runGit(['write-tree', '--missing-ok'], options)).toString().trim();
  const baseline = { ...draft, treeId, hasFilters: detectFilters(draft.repository, draft.ruleFiles) };

  const file = join(folder, 'baseline.json');
  if (!existsSync(file))
    await Promise.all([store.preloadTrees(treeId), keepUncommittedObjects(store, draft, treeId)]);
  const replaced = readText(file);
  writeText(file, JSON.stringify(baseline));
  if (replaced) writeFileSync(`${(JSON.parse(replaced) as Baseline).indexFile}.replaced`, String(now));
  removeReplacedIndexes(folder, now);
  return baseline;
}
