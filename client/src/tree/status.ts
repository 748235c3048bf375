import { lstatSync } from 'node:fs';
import { ifPresent } from '../files.ts';
import { runGit, splitRecords, toDiskPath, type GitOptions, type GitPath } from './git.ts';
import { MODES } from './tree-objects.ts';

export interface DirtyFile {
  path: GitPath;
  /** As git would record it. Absent for an untracked file. */
  mode?: string;
}

/** How the files on disk differ from an index. */
export interface Status {
  modified: DirtyFile[];
  deleted: GitPath[];
  /** A nested repository is one entry that ends in a slash. */
  untracked: GitPath[];
  /** An ignored folder is one entry that ends in a slash. */
  ignored: GitPath[];
}

const STATUS_COMMAND = [
  'status',
  '--porcelain=v2',
  '-z',
  '--untracked-files=all',
  '--ignored=matching',
  '--no-renames',
  // Git would look into a submodule with the submodule's own index, and write to it.
  '--ignore-submodules=all',
];

/** The mode on disk and the path, in the entries of a file that differs from the index and of one in conflict. */
const DIRTY_ENTRY = /^(?:1 .[^.] \S+ \d+ \d+ (\d+) \w+ \w+|u .. \S+ \d+ \d+ \d+ (\d+) \w+ \w+ \w+) (.*)$/s;

export const readFileStats = (root: string, path: GitPath) =>
  ifPresent(() => lstatSync(toDiskPath(root, path), { throwIfNoEntry: false }));

/**
 * While a command runs, Claude Code's sandbox mounts over names such as `.bashrc` and `.claude/hooks`. Those that do not
 * exist are empty read-only files for that time, and may be gone again by now.
 */
function isSandboxPlaceholder(root: string, path: GitPath): boolean {
  if (!/(?:^|\/)\./.test(path)) return false;
  const stats = readFileStats(root, path);
  return !stats || (stats.isFile() && stats.size === 0 && (stats.mode & 0o222) === 0);
}

export async function readStatus(options: GitOptions): Promise<Status> {
  const status: Status = { modified: [], deleted: [], untracked: [], ignored: [] };
  for (const record of splitRecords(await runGit(STATUS_COMMAND, options))) {
    if (/^[?!]/.test(record) && isSandboxPlaceholder(options.cwd, record.slice(2))) continue;
    if (record.startsWith('?')) status.untracked.push(record.slice(2));
    if (record.startsWith('!')) status.ignored.push(record.slice(2));
    const [, changedMode, conflictMode, path] = DIRTY_ENTRY.exec(record) ?? [];
    if (path === undefined) continue;
    const mode = changedMode ?? conflictMode;
    if (mode !== '000000' && mode !== MODES.submodule) status.modified.push({ path, mode });
    else status.deleted.push(path);
    if (mode === MODES.submodule) status.untracked.push(`${path}/`);
  }
  return status;
}
