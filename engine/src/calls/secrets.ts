import { HOST_PROFILES } from '../hosts/profiles.ts';
import { buildPathPattern, isInside, relativeTo, type Place } from './paths.ts';

/** Where our credentials and the hosts' are kept, by their path below the home folder. */
export const SECRETS = [
  '.config/statewright',
  '.local/share/statewright',
  ...HOST_PROFILES.flatMap(({ secretFiles }) => secretFiles),
];

let inSecrets: RegExp | undefined;

/** Whether reading this resolved path would show our credentials; `deep` for a search of everything below it. */
export function isSecret(place: Place, path: string, deep = false): boolean {
  inSecrets ??= buildPathPattern(SECRETS);
  if (inSecrets.test(path) || isInside(place.secrets, path)) return true;
  if (!deep) return false;
  const holds = (store: string): boolean => relativeTo(path, store) !== undefined;
  return (
    !!place.secrets?.some(holds) || (!!place.home && SECRETS.some((name) => holds(`${place.home}/${name}`)))
  );
}
