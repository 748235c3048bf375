// A staged undo is a folder with two plain copies of each file: the one to put back, and the one that it replaces.
// Applying it needs no git, no network and no write outside the project, so it works inside a host's sandbox.
import { randomBytes } from 'node:crypto';
import {
  chmodSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readText, writeText } from '../../files.ts';
import { toDiskPath, toDisplayPath, type GitPath } from '../git.ts';
import { getCheckoutFolder, listFolder, markAsUsed, type TreeContext } from '../saved-states.ts';
import { readFileStats } from '../status.ts';

/** A symlink's content is its target. */
export interface FileVersion {
  mode: number | 'symlink';
  content: Buffer;
}

export interface FileLocation {
  root: string;
  path: GitPath;
}

/** Without a version, the file is to be removed. */
export interface Replacement extends FileLocation {
  version?: FileVersion;
}

export interface SkippedFile extends FileLocation {
  reason: string;
}

type Side = 'restored' | 'replaced';

/** A side has no mode where the file does not exist. */
type StagedFile = FileLocation & Partial<Record<Side, FileVersion['mode']>>;

export interface StagedUndo {
  id: string;
  folder: string;
  files: StagedFile[];
  skipped: SkippedFile[];
}

/** Outermost first. */
const listParents = (path: GitPath): GitPath[] =>
  [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));

/** A file or symlink that stands where the path needs a folder. */
const findBlockingParent = ({ root, path }: FileLocation): GitPath | undefined =>
  listParents(path).find((parent) => readFileStats(root, parent)?.isDirectory() === false);

export function readVersion(file: FileLocation): FileVersion | undefined {
  const stats = findBlockingParent(file) === undefined ? readFileStats(file.root, file.path) : undefined;
  const diskPath = toDiskPath(file.root, file.path);
  if (stats?.isSymbolicLink()) return { mode: 'symlink', content: readlinkSync(diskPath, 'buffer') };
  return stats?.isFile() ? { mode: stats.mode & 0o777, content: readFileSync(diskPath) } : undefined;
}

function listFilesWithin(root: string, folder: GitPath): GitPath[] {
  return readdirSync(toDiskPath(root, folder), 'latin1').flatMap((name) => {
    const path = `${folder}/${name}`;
    return readFileStats(root, path)?.isDirectory() ? listFilesWithin(root, path) : [path];
  });
}

/** A file that keeps this one from being written, and that the undo does not remove. */
function findObstacle(file: FileLocation, removed: Set<string>): GitPath | undefined {
  const parent = findBlockingParent(file);
  const isFolder = parent === undefined && readFileStats(file.root, file.path)?.isDirectory();
  const obstacles = isFolder ? listFilesWithin(file.root, file.path) : parent === undefined ? [] : [parent];
  return obstacles.find((path) => !removed.has(`${file.root}/${path}`));
}

/** Saves the files as they are now, and changes none of them. */
export function stageReplacements(
  context: TreeContext,
  projectRoot: string,
  replacements: Replacement[],
  skipped: SkippedFile[] = [],
): StagedUndo {
  const id = randomBytes(4).toString('hex');
  const folder = join(getCheckoutFolder(context, projectRoot), 'undos', id);
  const undo: StagedUndo = { id, folder, files: [], skipped: [...skipped] };
  markAsUsed(folder, context.now());
  const removed = new Set(
    replacements.filter(({ version }) => !version).map(({ root, path }) => `${root}/${path}`),
  );
  for (const { version, ...file } of replacements) {
    const obstacle = version && findObstacle(file, removed);
    if (obstacle !== undefined) {
      undo.skipped.push({ ...file, reason: `${toDisplayPath(obstacle)} is in its way` });
      continue;
    }
    const current = readVersion(file);
    if (version) writeFileSync(join(folder, `${undo.files.length}.restored`), version.content);
    if (current) writeFileSync(join(folder, `${undo.files.length}.replaced`), current.content);
    undo.files.push({ ...file, restored: version?.mode, replaced: current?.mode });
  }
  writeText(join(folder, 'undo.json'), JSON.stringify(undo));
  return undo;
}

export function findStagedUndo({ stateFolder }: TreeContext, id: string): StagedUndo | undefined {
  const folder = listFolder(join(stateFolder, 'trees'))
    .flatMap((checkout) => listFolder(join(checkout, 'undos')))
    .find((candidate) => basename(candidate) === id);
  const text = folder && readText(join(folder, 'undo.json'));
  return text ? { ...(JSON.parse(text) as StagedUndo), folder } : undefined;
}

export const readStagedSide = ({ folder, files }: StagedUndo, side: Side): Replacement[] =>
  files.map(({ root, path, [side]: mode }, index) => ({
    root,
    path,
    version:
      mode === undefined ? undefined : { mode, content: readFileSync(join(folder, `${index}.${side}`)) },
  }));

function removeFile({ root, path }: FileLocation): void {
  rmSync(toDiskPath(root, path));
  for (const parent of listParents(path).reverse()) {
    if (readdirSync(toDiskPath(root, parent)).length > 0) return;
    rmdirSync(toDiskPath(root, parent));
  }
}

function writeFile({ root, path }: FileLocation, { mode, content }: FileVersion): void {
  const diskPath = toDiskPath(root, path);
  mkdirSync(toDiskPath(root, dirname(path)), { recursive: true });
  // Removed first, so that nothing is written through a link. A folder here holds no file any more.
  rmSync(diskPath, { force: true, recursive: true });
  if (mode === 'symlink') return symlinkSync(content, diskPath);
  writeFileSync(diskPath, content);
  chmodSync(diskPath, mode);
}

/** Throws, and changes nothing, if a file is no longer as it was saved. */
export function applyStagedUndo(undo: StagedUndo): void {
  const replacements = readStagedSide(undo, 'restored');
  const removals = replacements.filter((file) => !file.version && readVersion(file));
  const removed = new Set(removals.map(({ root, path }) => `${root}/${path}`));
  const changed = readStagedSide(undo, 'replaced').find(({ version: saved, ...file }, index) => {
    const current = readVersion(file);
    if (saved && current) return !saved.content.equals(current.content);
    return saved !== current || (replacements[index]?.version && findObstacle(file, removed) !== undefined);
  });
  if (changed) {
    throw new Error(
      `${toDisplayPath(changed.path)} changed after it was saved, so nothing was undone. Run this again.`,
    );
  }
  removals.forEach(removeFile);
  for (const { version, ...file } of replacements) if (version) writeFile(file, version);
}
