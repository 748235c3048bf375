import { resolvePath } from '@statewright/engine/targets';
import { lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { ifPresent } from './files.ts';

const ABSOLUTE = /^(\/|[a-z]:[\\/])/i;

/** Follows symlinks as the system would, dangling ones too, and keeps the part that does not exist yet. */
function followSymlinks(path: string): string {
  const there = ifPresent(() => lstatSync(path, { throwIfNoEntry: false }));
  const real = there && ifPresent(() => realpathSync.native(path));
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const folder = followSymlinks(dirname(path));
  if (!there) return join(folder, basename(path));
  const link = readlinkSync(path);
  return followSymlinks(ABSOLUTE.test(link) ? link : `${folder}/${link}`);
}

/**
 * The file that a host's tool reaches by `path`, in the engine's spelling.
 * `base` and `home` are those of this process unless they are given.
 * Hosts drop `..` before they open a file, so it is dropped here before symlinks are followed.
 */
export function realPath(path: string, base?: string, home?: string): string {
  const plain = resolvePath(
    base ?? (ABSOLUTE.test(path) ? '/' : process.cwd()),
    path.replace(/^~(?=$|[\\/])/, () => home ?? homedir()),
  );
  const foreign = !plain.startsWith('/') && process.platform !== 'win32';
  return foreign ? plain : resolvePath('/', followSymlinks(plain));
}
