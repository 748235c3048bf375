import { resolvePath } from '@statewright/engine/targets';
import { lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ifPresent } from './files.ts';
import { currentMachine } from './machine.ts';

const isAbsolute = (path: string): boolean => path.startsWith('/') || /^[a-z]:[\\/]/i.test(path);

const startsAtHome = (path: string): boolean =>
  path === '~' || path.startsWith('~/') || path.startsWith('~\\');

/** Follows symlinks as the system would, dangling ones too, and keeps the part that does not exist yet. */
function followSymlinks(path: string, known: Map<string, string>): string {
  const real = known.get(path) ?? readRealPath(path, known);
  known.set(path, real);
  return real;
}

function readRealPath(path: string, known: Map<string, string>): string {
  const there = ifPresent(() => lstatSync(path, { throwIfNoEntry: false }));
  const real = there && ifPresent(() => realpathSync.native(path));
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const folder = followSymlinks(dirname(path), known);
  if (!there) return join(folder, basename(path));
  const link = readlinkSync(path);
  return followSymlinks(isAbsolute(link) ? link : `${folder}/${link}`, known);
}

/**
 * The file that a host's tool reaches by `path`, in the engine's spelling.
 * `base` and `home` are those of this process unless they are given.
 * Hosts drop `..` before they open a file, so it is dropped here before symlinks are followed.
 * Paths that are resolved together can share `known`, so that their common folders are looked up once.
 */
export function realPath(
  path: string,
  base?: string,
  home?: string,
  known = new Map<string, string>(),
): string {
  const plain = resolvePath(
    base ?? (isAbsolute(path) ? '/' : process.cwd()),
    startsAtHome(path) ? (home ?? currentMachine().home) + path.slice(1) : path,
  );
  const foreign = !plain.startsWith('/') && process.platform !== 'win32';
  return foreign ? plain : resolvePath('/', followSymlinks(plain, known));
}
