import type { ProjectCommands } from './project-commands.ts';

/** Where a call happens. Only the user's machine knows this; every path is absolute, with symlinks resolved. */
export interface Place {
  /** The git top level, or else the session's folder. */
  root: string;
  cwd: string;
  home?: string;
  /** Folders for scratch files. */
  temp: string[];
  /** Tops of the repository's other worktrees. */
  worktrees?: string[];
  /** Folders and files that hold our own credentials. */
  secrets?: string[];
  /** Folders and files that install the hook, where they are not at the hosts' usual places. */
  hookFiles?: string[];
  /** Folders where the host keeps the agent's plans and notes. */
  notes?: string[];
  /** For a shell call: what the project's own files say about its command. */
  project?: ProjectCommands;
}

export interface PathLocation {
  area: 'project' | 'temp' | 'notes' | 'outside';
  /** Relative to the top of its worktree in the project, where the top itself is "."; otherwise absolute. */
  path: string;
}

const DRIVE = /^[a-z]:[\\/]/i;

/** Whether it has no empty part, "." or "..". A pattern would have to be compiled in each process of the hook. */
function isResolved(path: string): boolean {
  if (path.includes('//') || path.endsWith('/')) return false;
  if (!path.includes('/.')) return true;
  return !(path.includes('/./') || path.includes('/../') || path.endsWith('/.') || path.endsWith('/..'));
}

/** An absolute path with forward slashes and no "." or "..". A leading "~" is left to the caller. */
export function resolvePath(base: string, path: string): string {
  if (path.startsWith('/') && base.startsWith('/') && isResolved(path)) return path;
  const windows = DRIVE.test(base) || DRIVE.test(path);
  const slashed = (text: string): string => (windows ? text.replaceAll('\\', '/') : text);
  const absolute = DRIVE.test(path) || slashed(path).startsWith('/');
  const whole = slashed(absolute ? path : `${base}/${path}`);
  const drive = DRIVE.test(whole) ? whole.slice(0, 2).toUpperCase() : '';
  const parts: string[] = [];
  for (const part of whole.slice(drive.length).split('/')) {
    if (part === '..') parts.pop();
    else if (part !== '' && part !== '.') parts.push(part);
  }
  return `${drive}/${parts.join('/')}`;
}

/** The part of a resolved path below a folder: "." for the folder itself, undefined when it lies elsewhere. */
export function relativeTo(folder: string, path: string): string | undefined {
  const top = resolvePath('/', folder);
  const caseless = !top.startsWith('/');
  if (!(caseless ? path.toLowerCase().startsWith(top.toLowerCase()) : path.startsWith(top))) return undefined;
  const rest = path.slice(top.length);
  if (rest === '' || top.endsWith('/')) return rest || '.';
  return rest.startsWith('/') ? rest.slice(1) || '.' : undefined;
}

export const isInside = (folders: readonly string[] | undefined, path: string): boolean =>
  folders?.some((folder) => relativeTo(folder, path) !== undefined) ?? false;

/** Says where a resolved path lies. The project wins over the temp folder, which may contain it. */
export function locatePath(place: Place, path: string): PathLocation {
  // A worktree may lie inside the main one, so the deepest top decides.
  const tops = place.worktrees
    ? [place.root, ...place.worktrees].sort((a, b) => b.length - a.length)
    : [place.root];
  for (const top of tops) {
    const relative = relativeTo(top, path);
    if (relative !== undefined) return { area: 'project', path: relative };
  }
  if (isInside(place.notes, path)) return { area: 'notes', path };
  return { area: isInside(place.temp, path) ? 'temp' : 'outside', path };
}

/** Finds one of these relative paths in a path. Without case, since macOS and Windows open ".GIT/config" as ".git/config". */
export const buildPathPattern = (names: string[], end = '(?:/|$)'): RegExp =>
  new RegExp(`(?:^|/)(?:${names.join('|').replaceAll('.', '\\.')})${end}`, 'iu');
