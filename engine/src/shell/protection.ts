import { isInside, locatePath, type Place } from '../calls/paths.ts';
import { SETTINGS, isProtected } from '../calls/protected.ts';
import { SECRETS, isSecret } from '../calls/secrets.ts';
import { matchesWildcardPieces } from '../wildcards.ts';
import { explainEffect } from './effects.ts';
import { containsProject, resolveMarkedPath } from './file-effects.ts';
import type { SimpleCommand } from './model.ts';
import { hasEffect, quoteCommand } from './simple-command.ts';
import { GLOB, HOME_FOLDER, isKnown, joinPath, quoteText, toWordSet } from './words.ts';

const splitPaths = (names: readonly string[]): string[][] => names.map((name) => name.split('/'));
/** Only the hidden ones: `*.json` is rarely meant for `opencode.json`. */
const SETTING_PARTS = splitPaths(SETTINGS.filter((name) => name.startsWith('.')));
const SECRET_PARTS = splitPaths(SECRETS);
const MAX_PATH_PARTS = 32;

/** Programs that never show a file's content. */
const NEVER_SHOW_CONTENT = toWordSet(
  'echo printf ls test [ stat du cd pushd which dirname basename realpath',
);

/** Whether a part of a path, as the pieces between its wildcards, could be this name. */
const couldMatchName = (pieces: readonly string[] = [], name: string): boolean =>
  matchesWildcardPieces(pieces, name) && name.startsWith('.') === pieces[0]?.startsWith('.');

/**
 * The disk cannot be listed from here, so a path with wildcards is tried as each of the hidden `names`
 * and absolute `places` that it could stand for.
 */
function findProtectedMatch(
  path: string,
  names: string[][],
  places: readonly string[],
  isMatch: (path: string) => boolean,
): string | undefined {
  if (isMatch(path)) return path;
  if (!path.includes(GLOB)) return undefined;
  const parts = path.split('/', MAX_PATH_PARTS);
  const pieces = parts.map((part) => part.split(GLOB));
  for (const [start, part] of parts.entries()) {
    for (const name of start === 0 ? splitPaths(places) : part.startsWith('.') ? names : []) {
      if (
        !name.every((wanted, at) => start + at >= parts.length || couldMatchName(pieces[start + at], wanted))
      )
        continue;
      const shared = name.slice(0, parts.length - start);
      const candidate = parts.toSpliced(start, shared.length, ...shared).join('/');
      if (isMatch(candidate)) return candidate;
    }
  }
  return undefined;
}

function mayHoldSecret(place: Place, path: string, deep: boolean): boolean {
  const { secrets = [], home, root } = place;
  // A word in the project that only looks like the name of our credentials folder, such as a search pattern, is fine.
  const isMatch = (one: string): boolean =>
    isSecret(place, one, deep) &&
    (deep || isInside(secrets, one) || locatePath(place, one).area !== 'project' || root === home);
  const stores = home && path.includes(GLOB) ? SECRETS.map((name) => `${home}/${name}`) : [];
  return findProtectedMatch(path, SECRET_PARTS, [...secrets, ...stores], isMatch) !== undefined;
}

function findProtectedSetting(place: Place, path: string): string | undefined {
  const { hookFiles = [], secrets = [] } = place;
  return findProtectedMatch(path, SETTING_PARTS, [...hookFiles, ...secrets], (one) =>
    isProtected(place, one),
  );
}

/** The path in `--file=path` or `@path`. */
const dropValuePrefix = (word: string): string =>
  word.includes('=') || word.startsWith('@') ? word.replace(/^(?:[\w-]+=@?|@)/, '') : word;

/** The paths that a command's words, or the strings in its inline code, may name. */
function listMentionedPaths(command: SimpleCommand, place: Place): string[] {
  const words = hasEffect(command, 'inline')
    ? new Set([...command.words, command.input ?? ''].join(' ').split(/[\s'"`(),;]+/))
    : command.words.slice(1).map(dropValuePrefix);
  const paths: string[] = [];
  for (const word of words) {
    if (word === '' || word.startsWith('-')) continue;
    const path = joinPath(command.cwd, word.startsWith('~/') ? HOME_FOLDER + word.slice(1) : word);
    paths.push(resolveMarkedPath(place, path));
  }
  return paths;
}

function findChangedSetting(
  command: SimpleCommand,
  place: Place,
  named: readonly string[],
): string | undefined {
  for (const { kind, path, to } of command.fileOperations) {
    const from = resolveMarkedPath(place, path);
    const takesAway = kind === 'remove' || kind === 'move' || kind === 'drop';
    if (takesAway && isKnown(from) && (containsProject(place, from) || isSecret(place, from, true)))
      return from;
    const found =
      findProtectedSetting(place, from) ?? (to && findProtectedSetting(place, resolveMarkedPath(place, to)));
    if (found) return found;
  }
  // What an unlisted program or inline code does with a path is unknown.
  const unknown = command.program === undefined ? command.effects.length > 0 : hasEffect(command, 'inline');
  const vague = unknown || hasEffect(command, 'write') || hasEffect(command, 'destroy');
  // Testing a child path lets a bare `.git` or `.config` pass: commands mostly name those to exclude them.
  return vague ? named.find((path) => isProtected(place, `${path}/-`)) : undefined;
}

/** Why this command could switch enforcement off, which no state allows. */
export function explainTampering(command: SimpleCommand, place: Place): string | undefined {
  const forbidden = command.effects.find(({ kind }) => kind === 'forbidden');
  if (forbidden) return explainEffect(quoteCommand(command), forbidden);
  const named = NEVER_SHOW_CONTENT.has(command.canonical[0] ?? '') ? [] : listMentionedPaths(command, place);
  const setting = findChangedSetting(command, place, named);
  if (setting)
    return `${quoteCommand(command)} could change ${quoteText(locatePath(place, setting).path)}, which holds settings that keep the workflow in force. Name other paths, or ask the user to do it.`;
  const reads =
    named.some((path) => mayHoldSecret(place, path, false)) ||
    command.inputFiles.some((path) => mayHoldSecret(place, resolveMarkedPath(place, path), false)) ||
    command.searchedFolders.some((path) => mayHoldSecret(place, resolveMarkedPath(place, path), true));
  return reads ? `${quoteCommand(command)} could read stored credentials. Name a narrower path.` : undefined;
}
