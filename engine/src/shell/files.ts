import { locatePath, relativeTo, resolvePath, type PathLocation, type Place } from '../calls/paths.ts';
import type { Effect } from './effects.ts';
import type { Step, Touch } from './step.ts';
import type { ShellContext, ShellRuling } from './types.ts';
import { HOME, ROOT, START, TEMP, isKnown, matchesWildcardPieces, quote } from './words.ts';

export const DEVICE = /^\/dev\/(?:null|stdout|stderr|tty|fd\/\d+)$/;

const FOLDERS = new Map<string, (place: Place) => string>([
  [START, ({ cwd }) => cwd],
  [ROOT, ({ root }) => root],
  [HOME, ({ home }) => home ?? '/~'],
  [TEMP, ({ temp }) => temp[0] ?? '/tmp'],
]);

/** The absolute path that a step's path stands for. Its unknown parts stay marked. */
export function resolve(place: Place, path: string): string {
  const folder = FOLDERS.get(path.charAt(0));
  return resolvePath(place.cwd, folder ? folder(place) + path.slice(1) : path);
}

/** Whether removing or moving this path could take the project, or with a wildcard some of it, along. */
export function holdsProject(place: Place, path: string): boolean {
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
  own: Effect[];
  redirects: Effect[];
}

function effectOn(how: Touch['how'], path: string, at: PathLocation, context: ShellContext): Effect {
  const name = isKnown(path) ? quote(at.path) : 'files that it does not name';
  if (at.area === 'outside') return { kind: 'outside', says: `changes ${quote(path)}, outside the project` };
  if (at.area !== 'project') {
    const wholeFolder = context.place.temp.includes(path) || holdsProject(context.place, path);
    if (wholeFolder && (how === 'remove' || how === 'move')) return { kind: 'destroy' };
    return { kind: 'scratch', says: `changes the scratch file ${quote(path)}` };
  }
  if (how === 'write') return { kind: 'write', says: `writes to ${name}` };
  if (how === 'remove' && !context.created.includes(at.path))
    return {
      kind: 'destroy',
      says: `deletes ${name}`,
      instead:
        'Where editing is allowed, `git rm` removes a tracked file, and `rm` one that this run created.',
    };
  return { kind: 'edit', says: `changes ${name}` };
}

function crossing(from: PathLocation, to: PathLocation): Effect | undefined {
  if ((from.area === 'project') === (to.area === 'project')) return undefined;
  return from.area === 'project'
    ? { kind: 'destroy', says: `moves ${quote(from.path)} out of the project` }
    : { kind: 'write', says: `brings content from outside the project into ${quote(to.path)}` };
}

/** Weighs what a step does to paths by where they lie, and adds those paths to the ruling. */
export function fileEffects(step: Step, context: ShellContext, ruling: ShellRuling): FileEffects {
  const { place } = context;
  const found: FileEffects = { own: [], redirects: [] };
  for (const { how, path, to, redirect } of step.touches) {
    if (how === 'write' && DEVICE.test(path)) continue;
    const effects = redirect ? found.redirects : found.own;
    const [from, target] = (to === undefined ? [path] : [path, to]).map((word) => {
      let absolute = resolve(place, word);
      let at = locatePath(place, absolute);
      if (at.area === 'temp' && step.fallback && word.startsWith(`${step.cwd}/`)) {
        absolute = resolve(place, step.fallback + word.slice(step.cwd.length));
        at = locatePath(place, absolute);
      }
      effects.push(effectOn(how, absolute, at, context));
      if (isKnown(absolute)) ruling.files.push(how === 'folder' ? { ...at, folder: true } : at);
      else if (at.area !== 'temp') ruling.unnamedFiles = true;
      return at;
    });
    const crossed = from && target && crossing(from, target);
    if (crossed) effects.push(crossed);
  }
  return found;
}
