import { locatePath, relativeTo, resolvePath, type PathLocation, type Place } from '../calls/paths.ts';
import { matchesWildcardPieces } from '../wildcards.ts';
import { isBuildOutput } from './build-output.ts';
import type { CommandEffect } from './effects.ts';
import type { FileOperation, SimpleCommand } from './model.ts';
import type { ShellContext, ShellRuling } from './types.ts';
import {
  HOME_FOLDER,
  ROOT_FOLDER,
  START_FOLDER,
  TEMP_FOLDER,
  holdsAnyText,
  isKnown,
  quoteText,
} from './words.ts';

export const DEVICE = /^\/dev\/(?:null|stdout|stderr|tty|fd\/\d+)$/;

const MARKED_FOLDERS = new Map<string, (place: Place) => string>([
  [START_FOLDER, ({ cwd }) => cwd],
  [ROOT_FOLDER, ({ root }) => root],
  [HOME_FOLDER, ({ home }) => home ?? '/~'],
  [TEMP_FOLDER, ({ temp }) => temp[0] ?? '/tmp'],
]);

/** The absolute path that a command's path stands for. Its unknown parts stay marked. */
export function resolveMarkedPath(place: Place, path: string): string {
  const folder = MARKED_FOLDERS.get(path.charAt(0));
  return resolvePath(place.cwd, folder ? folder(place) + path.slice(1) : path);
}

/** Whether the project lies at or under this path, or could if the path has wildcards. */
export function containsProject(place: Place, path: string): boolean {
  if (isKnown(path)) return relativeTo(path, place.root) !== undefined;
  const root = place.root.split('/');
  return path
    .split('/')
    .every(
      (part, at) => at >= root.length || matchesWildcardPieces(part.split(/[\ufdd0-\ufdd3]/), root[at] ?? ''),
    );
}

export interface FileEffects {
  /** Of the command itself. */
  own: CommandEffect[];
  redirects: CommandEffect[];
}

function classifyFileOperation(
  kind: FileOperation['kind'],
  path: string,
  at: PathLocation,
  context: ShellContext,
): CommandEffect {
  const name = isKnown(path) ? quoteText(at.path) : 'files that it does not name';
  if (at.area === 'outside')
    return { kind: 'outside', says: `changes ${quoteText(path)}, outside the project` };
  if (at.area !== 'project') {
    const wholeFolder = context.place.temp.includes(path) || containsProject(context.place, path);
    if (wholeFolder && (kind === 'remove' || kind === 'move')) return { kind: 'destroy' };
    return { kind: 'scratch', says: `changes the scratch file ${quoteText(path)}` };
  }
  if ((kind === 'write' || kind === 'remove') && context.scratchScripts?.includes(at.path))
    return { kind: 'script', says: `changes the scratch script ${name}` };
  if (kind === 'write') return { kind: 'write', says: `writes to ${name}` };
  if (kind === 'remove' && !context.created.includes(at.path))
    return {
      kind: 'destroy',
      says: `deletes ${name}`,
      instead:
        'Where editing is allowed, `git rm` removes a tracked file, and `rm` one that this run created.',
    };
  return { kind: 'edit', says: `changes ${name}` };
}

function classifyMove(from: PathLocation, to: PathLocation): CommandEffect | undefined {
  if ((from.area === 'project') === (to.area === 'project')) return undefined;
  return from.area === 'project'
    ? { kind: 'destroy', says: `moves ${quoteText(from.path)} out of the project` }
    : { kind: 'write', says: `brings content from outside the project into ${quoteText(to.path)}` };
}

function isIgnoredBuildOutput(place: Place, word: string): boolean {
  const { area, path } = locatePath(place, resolveMarkedPath(place, word));
  const isIgnored = place.project?.ignored?.some(
    (entry) => relativeTo(`/${entry}`, `/${path}`) !== undefined,
  );
  return area === 'project' && !!isIgnored && !holdsAnyText(path) && isBuildOutput(path);
}

/** Turns a command's file operations into effects, by where each path lies, and adds those paths to the ruling. */
export function collectFileEffects(
  command: SimpleCommand,
  context: ShellContext,
  ruling: ShellRuling,
  mayClearBuilds: boolean,
): FileEffects {
  const { place } = context;
  const found: FileEffects = { own: [], redirects: [] };
  for (const { kind, path, to, redirect } of command.fileOperations) {
    if (kind === 'write' && DEVICE.test(path)) continue;
    if (kind === 'remove' && mayClearBuilds && isIgnoredBuildOutput(place, path)) continue;
    const effects = redirect ? found.redirects : found.own;
    const [from, target] = (to === undefined ? [path] : [path, to]).map((word) => {
      let absolute = resolveMarkedPath(place, word);
      let at = locatePath(place, absolute);
      if (at.area === 'temp' && command.fallbackCwd && word.startsWith(`${command.cwd}/`)) {
        absolute = resolveMarkedPath(place, command.fallbackCwd + word.slice(command.cwd.length));
        at = locatePath(place, absolute);
      }
      effects.push(classifyFileOperation(kind, absolute, at, context));
      if (isKnown(absolute)) ruling.files.push(kind === 'folder' ? { ...at, folder: true } : at);
      else if (at.area !== 'temp') ruling.unnamedFiles = true;
      return at;
    });
    const crossed = from && target && classifyMove(from, target);
    if (crossed) effects.push(crossed);
  }
  return found;
}
