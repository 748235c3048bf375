import { isInside, locate, type Place } from '../calls/paths.ts';
import { isProtected, isSecret } from '../calls/protected.ts';
import { explain } from './effects.ts';
import { holdsProject, resolve } from './files.ts';
import { hasEffect, subject, type Step } from './step.ts';
import { GLOB, HOME, isKnown, joinPath, list, matchesPieces, quote, setOf } from './words.ts';

/** Names that a wildcard is tried against, since the folder itself cannot be listed from here. */
const SENSITIVE = list(`
  .statewright .git .claude .claude.json .mcp.json .codex .cursor .opencode .pi .config .local .credentials.json
  share statewright hooks config config.toml hooks.json settings.json plugins plugin extensions`);
const MOST_GUESSES = 64;

/** Programs that never show a file's content. */
const BLIND = setOf('echo printf ls test [ stat du cd pushd which dirname basename realpath');

/** The sensitive paths that a path with wildcards could stand for. */
function guesses(path: string): string[] {
  if (!path.includes(GLOB)) return [path];
  let found = [''];
  for (const part of path.split('/').slice(1, MOST_GUESSES)) {
    const pieces = part.split(GLOB);
    const fits = (name: string): boolean =>
      name.startsWith('.') === part.startsWith('.') && matchesPieces(pieces, name);
    const names = pieces.length > 1 ? [part, ...SENSITIVE.filter(fits)] : [part];
    found = found.flatMap((start) => names.map((name) => `${start}/${name}`)).slice(0, MOST_GUESSES);
  }
  return [path, ...found];
}

/** A project may hold a folder that is merely named like our store; searching for the name is no reading of it. */
const holdsSecret = (place: Place, path: string, deep: boolean): boolean =>
  guesses(path).some(
    (guess) =>
      isSecret(place, guess, deep) &&
      (deep ||
        isInside(place.secrets, guess) ||
        locate(place, guess).area !== 'project' ||
        place.root === place.home),
  );

/** The paths that a step's words, or the strings in its inline code, may name. */
function mentions(step: Step): string[] {
  const words = hasEffect(step, 'inline')
    ? [...step.words, step.input ?? ''].flatMap((code) => code.split(/[\s'"`(),;]+/))
    : step.words.slice(1).map((word) => word.replace(/^(?:[\w-]+=@?|@)/, ''));
  return [...new Set(words)]
    .filter((word) => word !== '' && !word.startsWith('-'))
    .map((word) => joinPath(step.cwd, word.replace(/^~(?=\/)/, HOME)));
}

function changedSetting(step: Step, place: Place, named: readonly string[]): string | undefined {
  for (const { how, path, to } of step.touches) {
    const from = resolve(place, path);
    const takesAway = how === 'remove' || how === 'move' || how === 'drop';
    if (takesAway && isKnown(from) && (holdsProject(place, from) || isSecret(place, from, true))) return from;
    const paths = to === undefined ? guesses(from) : [...guesses(from), resolve(place, to)];
    const found = paths.find((guess) => isProtected(place, guess));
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
  const named = BLIND.has(step.canonical[0] ?? '') ? [] : mentions(step).map((path) => resolve(place, path));
  const setting = changedSetting(step, place, named);
  if (setting)
    return `${subject(step)} could change ${quote(locate(place, setting).path)}, which holds settings that keep the workflow in force. Ask the user to do it.`;
  const reads =
    [...named, ...step.sources.map((path) => resolve(place, path))].some((path) =>
      holdsSecret(place, path, false),
    ) || step.searches.some((path) => holdsSecret(place, resolve(place, path), true));
  return reads ? `${subject(step)} could read stored credentials. Name a narrower path.` : undefined;
}
