import { existsSync, readdirSync, readFileSync, statSync, type Dirent } from 'node:fs';
import { join, posix } from 'node:path';
import { stripBom } from '../json.ts';
import { createGitEnvironment, runGit } from '../tree/git.ts';

const MAX_FILE_BYTES = 1024 * 1024;
/** A folder that is no repository may be a whole home folder. */
const MAX_WALKED_FILES = 20_000;

const NOT_SOURCE = /(?:^|\/)(?:node_modules|vendor|venv|site-packages|__pycache__|target|\.[^/]+)\//;
/** Packages in these folders belong to the project only when a workspace names them. */
const NOT_A_PROJECT =
  /(?:^|\/)(?:tests?|__tests__|spec|testdata|(?:__)?fixtures(?:__)?|examples?|samples?|demos?|templates?|third[-_]party|bench(?:marks?)?|fuzz|dist|build)\//;

/** Undefined for whatever is not a readable file of a sensible size. */
export function readProjectFile(path: string): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? stripBom(readFileSync(path, 'utf8')) : undefined;
  } catch {
    return undefined;
  }
}

function readEntries(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function walkFiles(root: string): string[] {
  const files: string[] = [];
  const folders = ['.'];
  for (const folder of folders) {
    if (files.length + folders.length > MAX_WALKED_FILES) break;
    for (const entry of readEntries(join(root, folder))) {
      const path = posix.join(folder, entry.name);
      if (!entry.isDirectory()) files.push(path);
      else if (!NOT_SOURCE.test(`${path}/`) && !existsSync(join(root, path, '.git'))) folders.push(path);
    }
  }
  return files;
}

/** Whether a path is the folder or lies below it. Both are relative to the project, which is ".". */
export const isWithin = (folder: string, path: string): boolean =>
  folder === '.' || path === folder || path.startsWith(`${folder}/`);

export const isSideFolder = (folder: string): boolean => NOT_A_PROJECT.test(`${folder}/`);

/** The innermost of the folders that holds the path. */
export function findEnclosing(folders: string[], path: string): string | undefined {
  for (let folder = posix.dirname(path); ; folder = posix.dirname(folder)) {
    if (folders.includes(folder)) return folder;
    if (folder === '.') return undefined;
  }
}

/** The files of a project that git does not ignore. All paths are relative to its root, with forward slashes. */
export class ProjectFiles {
  readonly #root: string;
  readonly #paths: string[];

  constructor(root: string, paths: string[]) {
    this.#root = root;
    this.#paths = paths.filter((path) => !NOT_SOURCE.test(path)).sort();
  }

  /** `name` is tested against the end of each path, and must begin with `(?:^|/)` to match a whole name. */
  list(name: RegExp): string[] {
    return this.#paths.filter((path) => name.test(path));
  }

  /** The folders that hold a file with such a name, the outer ones first. */
  listFolders(name: RegExp): string[] {
    const folders = this.list(new RegExp(`(?:^|/)(?:${name.source})$`)).map((path) => posix.dirname(path));
    const depth = (folder: string): number => (folder === '.' ? 0 : folder.split('/').length);
    return [...new Set(folders)].sort((a, b) => depth(a) - depth(b));
  }

  /** The same, without examples, fixtures and the like. */
  listProjectFolders(name: RegExp): string[] {
    return this.listFolders(name).filter((folder) => !isSideFolder(folder));
  }

  /** Asks the disk, so it also sees an ignored file such as a lock file or a virtual environment. */
  has(folder: string, ...names: string[]): boolean {
    return names.some((name) => existsSync(join(this.#root, folder, name)));
  }

  read(folder: string, name: string): string | undefined {
    return readProjectFile(join(this.#root, folder, name));
  }
}

export async function listProjectFiles(root: string, env: NodeJS.ProcessEnv): Promise<ProjectFiles> {
  const args = ['ls-files', '-zco', '--exclude-standard'];
  const listed = existsSync(join(root, '.git'))
    ? await runGit(args, { cwd: root, env: createGitEnvironment(env), timeoutSeconds: 5 }).catch(
        () => undefined,
      )
    : undefined;
  return new ProjectFiles(root, listed?.toString().split('\0') ?? walkFiles(root));
}
