import { HOST_PROFILES } from '../hosts/profiles.ts';
import { isInside, locatePath, relativeTo, type Place } from './paths.ts';

/** What switches enforcement on, by its path below a project or a home folder. */
export const SETTINGS = [
  '.statewright',
  '.git/config',
  '.git/config.worktree',
  '.git/hooks',
  '.git/info/exclude',
  '.config/statewright',
  ...HOST_PROFILES.flatMap(({ settingsFiles }) => settingsFiles),
];

export const SECRETS = [
  '.config/statewright',
  '.local/share/statewright',
  ...HOST_PROFILES.flatMap(({ secretFiles }) => secretFiles),
];

/** Without case, since macOS and Windows open ".GIT/config" as ".git/config". */
const buildPathPattern = (names: string[], end = '(?:/|$)'): RegExp =>
  new RegExp(`(?:^|/)(?:${names.join('|').replaceAll('.', '\\.')})${end}`, 'iu');

const IN_SETTINGS = buildPathPattern(SETTINGS);
const IN_SECRETS = buildPathPattern(SECRETS);
const SETTINGS_FOLDER = buildPathPattern(
  SETTINGS.map((name) => name.replace(/\/.*/, '')),
  '$',
);

/** Whether changing this resolved path could switch enforcement off. Moving a settings folder counts. */
export function isProtected(place: Place, path: string): boolean {
  const located = locatePath(place, path).path;
  return (
    IN_SETTINGS.test(located) ||
    SETTINGS_FOLDER.test(located) ||
    isInside(place.hookFiles, path) ||
    isInside(place.secrets, path)
  );
}

/** Whether reading this resolved path would show our credentials; `deep` for a search of everything below it. */
export function isSecret(place: Place, path: string, deep = false): boolean {
  if (IN_SECRETS.test(path) || isInside(place.secrets, path)) return true;
  if (!deep) return false;
  const holds = (store: string): boolean => relativeTo(path, store) !== undefined;
  return (
    !!place.secrets?.some(holds) || (!!place.home && SECRETS.some((name) => holds(`${place.home}/${name}`)))
  );
}
