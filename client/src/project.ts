import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { ifPresent, readText } from './files.ts';
import { realPath } from './real-path.ts';

export interface Project {
  /** The git top level, or else the session's folder. */
  root: string;
  /** Tops of the repository's other worktrees. */
  worktrees: string[];
}

function findGitRoot(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : findGitRoot(dirname(folder));
}

/** A sandbox may show that a repository is there, and refuse to open its files. */
function ifAllowed<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (['EACCES', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

/** The path that one of git's one-line files holds. */
function readGitPointer(file: string): string | undefined {
  const path = ifAllowed(() => readText(file))
    ?.replace(/^gitdir: /, '')
    .trim();
  return path ? realPath(path, dirname(file)) : undefined;
}

/** The git folder that all worktrees share. Read from git's own files, since starting git would cost more than the whole hook. */
function findCommonGitFolder(top: string): string {
  const dotGit = join(top, '.git');
  const own = statSync(dotGit).isFile() ? (readGitPointer(dotGit) ?? dotGit) : dotGit;
  return readGitPointer(join(own, 'commondir')) ?? realPath(own);
}

/** The main checkout of a linked worktree. Undefined for any other folder. */
export function findMainCheckout(top: string): string | undefined {
  if (!ifPresent(() => statSync(join(top, '.git'), { throwIfNoEntry: false }))?.isFile()) return undefined;
  const common = findCommonGitFolder(top);
  return common.endsWith('/.git') ? dirname(common) : undefined;
}

function listWorktrees(top: string): string[] {
  const common = findCommonGitFolder(top);
  const folder = join(common, 'worktrees');
  const linked = (existsSync(folder) && ifAllowed(() => readdirSync(folder))) || [];
  return [common, ...linked.map((name) => readGitPointer(join(folder, name, 'gitdir')))].flatMap((path) =>
    path?.endsWith('/.git') && existsSync(path) ? [dirname(path)] : [],
  );
}

export function findProject(folder: string): Project {
  const real = realPath(folder);
  const top = isAbsolute(real) ? findGitRoot(real) : undefined;
  if (top === undefined) return { root: real, worktrees: [] };
  return { root: top, worktrees: listWorktrees(top).filter((other) => other !== top) };
}
