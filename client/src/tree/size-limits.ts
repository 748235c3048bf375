// Untracked files are copied into the object store, so there is a limit to how much of them a fingerprint takes in.
import { toDisplayPath, type GitPath } from './git.ts';

const MEGABYTE = 1024 * 1024;
const MAX_UNTRACKED_FILES = 20_000;
const MAX_UNTRACKED_FILE_BYTES = 50 * MEGABYTE;
const MAX_UNTRACKED_BYTES = 200 * MEGABYTE;

const formatSize = (bytes: number): string => `${Math.ceil(bytes / MEGABYTE).toLocaleString('en')} MB`;

/** The top-level file or folder that weighs most. */
function findHeaviest(paths: GitPath[], weigh: (index: number) => number): GitPath {
  const weights = new Map<GitPath, number>();
  paths.forEach((path, index) => {
    const top = path.slice(0, path.indexOf('/') + 1) || path;
    weights.set(top, (weights.get(top) ?? 0) + weigh(index));
  });
  return [...weights].reduce((a, b) => (b[1] > a[1] ? b : a))[0];
}

function refuse(excess: string, path: GitPath): never {
  throw new Error(`${excess} Add "${toDisplayPath(path)}" to .gitignore, or move it out of the project.`);
}

/** Throws, naming the file or folder to ignore, before any file is read. */
export function checkUntrackedSize(paths: GitPath[], readSize: (path: GitPath) => number): void {
  if (paths.length > MAX_UNTRACKED_FILES) {
    const [count, limit] = [paths.length, MAX_UNTRACKED_FILES].map((number) => number.toLocaleString('en'));
    refuse(
      `There are ${count} untracked files, and the limit is ${limit}.`,
      findHeaviest(paths, () => 1),
    );
  }
  const sizes = paths.map((path) => {
    const size = readSize(path);
    if (size <= MAX_UNTRACKED_FILE_BYTES) return size;
    return refuse(
      `An untracked file has ${formatSize(size)}, and the limit is ${formatSize(MAX_UNTRACKED_FILE_BYTES)}.`,
      path,
    );
  });
  const total = sizes.reduce((sum, size) => sum + size, 0);
  if (total > MAX_UNTRACKED_BYTES) {
    refuse(
      `The untracked files have ${formatSize(total)}, and the limit is ${formatSize(MAX_UNTRACKED_BYTES)}.`,
      findHeaviest(paths, (index) => sizes[index] ?? 0),
    );
  }
}
