// Finds out how git sees a folder, and runs git there with our index and object store in place of the user's.
import { existsSync, lstatSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { ifPresent } from '../files.ts';
import { askGit, runGit, type GitOptions } from './git.ts';
import type { ObjectStore } from './object-store.ts';

export interface Repository {
  root: string;
  /** For a folder that is no repository, this is the object store. */
  gitDir: string;
  /** What all worktrees of the repository share. */
  commonDir: string;
  /** The files with ignore rules that are outside the tree, weakest first. */
  excludeFiles: [global: string, local: string];
  /** The files with attributes that are outside the tree. */
  attributeFiles: string[];
  configFiles: string[];
  isSparse: boolean;
  tracksExecutableBit: boolean;
}

/** Git must look at every file itself, and may neither write beside the user's index nor start the user's hooks. */
const CONFIG_OVERRIDES = {
  'core.untrackedCache': 'false',
  'core.splitIndex': 'false',
  'core.ignoreStat': 'false',
  'core.trustCtime': 'true',
  'core.checkStat': 'default',
  'core.safecrlf': 'false',
  'core.fsync': 'none',
  'index.sparse': 'false',
  'index.skipHash': 'true',
  'sparse.expectFilesOutsideOfPatterns': 'false',
};

export function createGitOptions(
  store: ObjectStore,
  { root, gitDir }: Pick<Repository, 'root' | 'gitDir'>,
  indexFile = join(store.folder, 'no-index'),
): GitOptions {
  return {
    cwd: root,
    env: {
      ...store.env,
      GIT_DIR: gitDir,
      GIT_WORK_TREE: root,
      GIT_INDEX_FILE: indexFile,
      GIT_OBJECT_DIRECTORY: store.objectFolder,
    },
    config: { ...CONFIG_OVERRIDES, 'core.hooksPath': join(store.folder, 'hooks') },
  };
}

/** Gives nothing for a folder that git does not accept as the top of a repository, such as another user's. */
async function locateGitDirs(store: ObjectStore, root: string): Promise<string[]> {
  if (!existsSync(join(root, '.git'))) return [];
  const output = await askGit(
    ['rev-parse', '--absolute-git-dir', '--git-common-dir', '--show-object-format', '--show-prefix'],
    { cwd: root, env: { ...store.env, GIT_CEILING_DIRECTORIES: dirname(root) } },
  );
  const lines = output?.toString().split('\n') ?? [];
  return lines[3] === '' ? lines : [];
}

/** Also creates the store, and lends it the repository's objects. */
export async function openRepository(store: ObjectStore, root: string): Promise<Repository> {
  const [gitDir = store.folder, relativeCommonDir = gitDir, algorithm] = await locateGitDirs(store, root);
  const commonDir = resolve(root, relativeCommonDir);
  store.create(algorithm === 'sha256' ? 'sha256' : 'sha1');
  if (gitDir !== store.folder) store.borrowObjects(join(commonDir, 'objects'));

  const options = createGitOptions(store, { root, gitDir });
  const listing = await runGit(['config', '--list', '--show-origin', '-z'], options);
  const entries = [...listing.toString().matchAll(/([^\0]*)\0([^\n\0]*)(?:\n([^\0]*))?\0/g)];
  const config = new Map(entries.map(([, , name, value = 'true']) => [name, value]));
  const home = store.env.HOME ?? store.env.USERPROFILE ?? '';
  const userFolder = join(store.env.XDG_CONFIG_HOME || join(home, '.config'), 'git');
  const readPath = (name: string, usual: string): string =>
    resolve(root, config.get(name)?.replace(/^~(?=\/)/, () => home) || join(userFolder, usual));
  const isOn = (name: string, usual: string): boolean =>
    !/^(false|no|off|0|)$/i.test(config.get(name) ?? usual);
  const origins = entries.flatMap(([, origin]) =>
    origin?.startsWith('file:') ? [resolve(root, origin.slice(5))] : [],
  );

  return {
    root,
    gitDir,
    commonDir,
    excludeFiles: [readPath('core.excludesfile', 'ignore'), join(commonDir, 'info/exclude')],
    attributeFiles: [readPath('core.attributesfile', 'attributes'), join(commonDir, 'info/attributes')],
    configFiles: [...new Set([...origins, join(home, '.gitconfig'), join(userFolder, 'config')])],
    isSparse: isOn('core.sparsecheckout', 'false'),
    tracksExecutableBit: isOn('core.filemode', 'true'),
  };
}

/** Differs once the file has been written, replaced or removed. */
export function readFileStamp(file: string | Buffer, { followLinks = true } = {}): string {
  const readStats = followLinks ? statSync : lstatSync;
  const stats = ifPresent(() => readStats(file, { bigint: true, throwIfNoEntry: false }));
  return stats ? `${stats.ino}:${stats.size}:${stats.mtimeNs}:${stats.ctimeNs}` : '';
}

/** Differs once the user has staged something, or has changed a setting that decides what git makes of the files. */
export function readRepositoryStamp(repository: Repository): string {
  const { root, gitDir, excludeFiles, attributeFiles, configFiles } = repository;
  const files = [join(gitDir, 'index'), ...excludeFiles, ...attributeFiles, ...configFiles];
  return [existsSync(join(root, '.git')), ...files.map((file) => readFileStamp(file))].join(' ');
}
