import { configFolder, ifPresent, realPath, stateFolder } from '@statewright/client';
import { relativeTo } from '@statewright/engine/targets';
import { isUtf8 } from 'node:buffer';
import { readdirSync, readFileSync, statSync, type Dirent } from 'node:fs';
import { basename, join } from 'node:path';

const MAX_FILE_BYTES = 5 * 1024 * 1024;
/** Up to this many files are named to the model outright. */
export const MAX_PROMPT_FILES = 40;
const MAX_LISTED_FILES = 50_000;
const SKIPPED_FOLDERS = new Set([
  '.git',
  'node_modules',
  '__pycache__',
  '.venv',
  '.pytest_cache',
  '.mypy_cache',
]);

/** The runner's own refusal, which holds whatever the workflow allows. */
export class OutsideWorkdirError extends Error {
  constructor(path: string) {
    super(`"${path}" is outside the working folder. Give a path relative to that folder.`);
  }
}

/** The real path of something in the working folder. */
export function resolveInWorkdir(root: string, path: string): string {
  const real = realPath(path, root);
  if (relativeTo(root, real) === undefined) throw new OutsideWorkdirError(path);
  return real;
}

export const toDisplayPath = (root: string, real: string): string => relativeTo(root, real) ?? real;

/** A folder that cannot be listed has nothing to offer. */
function readFolderEntries(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** The files below a folder, in name order. Links are not followed, since they may lead outside. */
export function listFiles(folder: string, most = MAX_LISTED_FILES): { files: string[]; complete: boolean } {
  const files: string[] = [];
  const folders = [folder];
  const ours = [configFolder(), stateFolder()].map((path) => realPath(path));
  for (const current of folders) {
    for (const entry of ours.includes(current) ? [] : readFolderEntries(current)) {
      if (files.length >= most) return { files: files.sort(), complete: false };
      if (entry.isFile()) files.push(join(current, entry.name));
      else if (entry.isDirectory() && !SKIPPED_FOLDERS.has(entry.name))
        folders.push(join(current, entry.name));
    }
  }
  return { files: files.sort(), complete: true };
}

function missingFileError(root: string, real: string): Error {
  const alike = listFiles(root).files.filter(
    (file) => basename(file).toLowerCase() === basename(real).toLowerCase(),
  );
  const hint = alike[0] ? `Did you mean "${toDisplayPath(root, alike[0])}"?` : 'Glob lists the files.';
  return new Error(`There is no file "${toDisplayPath(root, real)}". ${hint}`);
}

/** A file's text with its BOM and line ends as they are, so that writing it back changes nothing. */
export function readTextFile(root: string, real: string): string {
  const stats = ifPresent(() => statSync(real));
  const name = toDisplayPath(root, real);
  if (!stats) throw missingFileError(root, real);
  if (!stats.isFile()) throw new Error(`"${name}" is not a file. Glob lists a folder.`);
  if (stats.size > MAX_FILE_BYTES)
    throw new Error(`"${name}" is over 5 MiB, the most that the file tools take.`);
  const bytes = readFileSync(real);
  if (bytes.includes(0) || !isUtf8(bytes)) throw new Error(`"${name}" is not UTF-8 text.`);
  return bytes.toString();
}

export const splitLines = (text: string): string[] =>
  text === ''
    ? []
    : text
        .replace(/^\uFEFF/, '')
        .replace(/\r?\n$/, '')
        .split(/\r?\n/);

export function isWorkdirFile(root: string, path: string): boolean {
  try {
    return statSync(resolveInWorkdir(root, path)).isFile();
  } catch {
    return false;
  }
}
