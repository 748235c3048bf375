import { isInside, locatePath, type Place } from '../calls/paths.ts';
import { SECRETS, SETTINGS, isProtected, isSecret } from '../calls/protected.ts';
import { explain } from './effects.ts';
import { holdsProject, resolve } from './files.ts';
import { hasEffect, subject, type Step } from './step.ts';
import { GLOB, HOME, isKnown, joinPath, matchesWildcardPieces, quote, setOf } from './words.ts';

const inParts = (names: readonly string[]): string[][] => names.map((name) => name.split('/'));
/** Only the hidden ones: `*.json` is rarely meant for `opencode.json`. */
const SETTING_PARTS = inParts(SETTINGS.filter((name) => name.startsWith('.')));
const SECRET_PARTS = inParts(SECRETS);
const MOST_PARTS = 32;

/** Programs that never show a file's content. */
const BLIND = setOf('echo printf ls test [ stat du cd pushd which dirname basename realpath');

/** Whether a part of a path, as the pieces between its wildcards, could be this name. */
const fits = (pieces: readonly string[] = [], name: string): boolean =>
  matchesWildcardPieces(pieces, name) && name.startsWith('.') === pieces[0]?.startsWith('.');

/**
 * The disk cannot be listed from here, so a path with wildcards is tried as each of the hidden `names`
 * and absolute `places` that it could stand for.
 */
function findMeaning(
  path: string,
  names: string[][],
  places: readonly string[],
  matters: (path: string) => boolean,
): string | undefined {
  if (matters(path)) return path;
  if (!path.includes(GLOB)) return undefined;
  const parts = path.split('/', MOST_PARTS);
  const pieces = parts.map((part) => part.split(GLOB));
  for (const [start, part] of parts.entries()) {
    for (const name of start === 0 ? inParts(places) : part.startsWith('.') ? names : []) {
      if (!name.every((wanted, at) => start + at >= parts.length || fits(pieces[start + at], wanted)))
        continue;
      const shared = name.slice(0, parts.length - start);
      const meaning = parts.toSpliced(start, shared.length, ...shared).join('/');
      if (matters(meaning)) return meaning;
    }
  }
  return undefined;
}

function holdsSecret(place: Place, path: string, deep: boolean): boolean {
  const { secrets = [], home, root } = place;
  // A project may hold a folder that is merely named like our store; searching for the name is no reading of it.
  const matters = (one: string): boolean =>
    isSecret(place, one, deep) &&
    (deep || isInside(secrets, one) || locatePath(place, one).area !== 'project' || root === home);
  const stores = home && path.includes(GLOB) ? SECRETS.map((name) => `${home}/${name}`) : [];
  return findMeaning(path, SECRET_PARTS, [...secrets, ...stores], matters) !== undefined;
}

function settingAt(place: Place, path: string): string | undefined {
  const { hookFiles = [], secrets = [] } = place;
  return findMeaning(path, SETTING_PARTS, [...hookFiles, ...secrets], (one) => isProtected(place, one));
}

/** The paths that a step's words, or the strings in its inline code, may name. */
function mentions(step: Step, place: Place): string[] {
  const words = hasEffect(step, 'inline')
    ? [...step.words, step.input ?? ''].join(' ').split(/[\s'"`(),;]+/)
    : step.words.slice(1).map((word) => word.replace(/^(?:[\w-]+=@?|@)/, ''));
  return [...new Set(words)]
    .filter((word) => word !== '' && !word.startsWith('-'))
    .map((word) => resolve(place, joinPath(step.cwd, word.startsWith('~/') ? HOME + word.slice(1) : word)));
}

function changedSetting(step: Step, place: Place, named: readonly string[]): string | undefined {
  for (const { how, path, to } of step.touches) {
    const from = resolve(place, path);
    const takesAway = how === 'remove' || how === 'move' || how === 'drop';
    if (takesAway && isKnown(from) && (holdsProject(place, from) || isSecret(place, from, true))) return from;
    const found = settingAt(place, from) ?? (to && settingAt(place, resolve(place, to)));
    if (found) return found;
  }
  // What an unlisted program or inline code does with a path is unknown.
  const unknown = step.program === undefined ? step.effects.length > 0 : hasEffect(step, 'inline');
  const vague = unknown || hasEffect(step, 'write') || hasEffect(step, 'destroy');
  // Asking about a name below it spares a bare `.git` or `.config`, which is mostly mentioned to be skipped.
  return vague ? named.find((path) => isProtected(place, `${path}/-`)) : undefined;
}

/** Why this step could switch enforcement off, which no state allows. */
export function selfProtection(step: Step, place: Place): string | undefined {
  const forbidden = step.effects.find(({ kind }) => kind === 'forbidden');
  if (forbidden) return explain(subject(step), forbidden);
  const named = BLIND.has(step.canonical[0] ?? '') ? [] : mentions(step, place);
  const setting = changedSetting(step, place, named);
  if (setting)
    return `${subject(step)} could change ${quote(locatePath(place, setting).path)}, which holds settings that keep the workflow in force. Name other paths, or ask the user to do it.`;
  const reads =
    named.some((path) => holdsSecret(place, path, false)) ||
    step.sources.some((path) => holdsSecret(place, resolve(place, path), false)) ||
    step.searches.some((path) => holdsSecret(place, resolve(place, path), true));
  return reads ? `${subject(step)} could read stored credentials. Name a narrower path.` : undefined;
}
