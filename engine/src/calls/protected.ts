import { HOST_PROFILES } from '../hosts/profiles.ts';
import { buildPathPattern, isInside, locatePath, type Place } from './paths.ts';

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

const IN_SETTINGS = buildPathPattern(SETTINGS);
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
