import { isInside, locate, relativeTo, type Place } from './paths.ts';

/** What switches enforcement on, by its path below a project or a home folder. */
const SETTINGS = [
  '.statewright',
  '.git/config',
  '.git/config.worktree',
  '.git/hooks',
  '.claude/settings.json',
  '.claude/settings.local.json',
  '.claude/plugins',
  '.claude.json',
  '.mcp.json',
  '.codex/config.toml',
  '.codex/hooks.json',
  '.cursor/hooks.json',
  '.cursor/mcp.json',
  '.opencode/plugin',
  '.opencode/plugins',
  'opencode.json',
  'opencode.jsonc',
  '.config/opencode',
  '.config/statewright',
  '.pi/extensions',
  '.pi/settings.json',
  '.pi/agent/extensions',
  '.pi/agent/settings.json',
];

const SECRETS = ['.config/statewright', '.local/share/statewright', '.claude/.credentials.json'];

const under = (names: string[], path: string): boolean => {
  // Without case, since macOS and Windows open ".GIT/config" as ".git/config".
  const folded = `/${path.toLowerCase()}/`;
  return names.some((name) => folded.includes(`/${name}/`));
};

/** Whether changing this resolved path could switch enforcement off. Moving a settings folder counts. */
export function isProtected(place: Place, path: string): boolean {
  const located = locate(place, path).path;
  const last = located.slice(located.lastIndexOf('/') + 1).toLowerCase();
  return (
    under(SETTINGS, located) ||
    SETTINGS.some((name) => name.startsWith(`${last}/`)) ||
    isInside(place.hookFiles, path) ||
    isInside(place.secrets, path)
  );
}

/** Whether reading this resolved path would show our credentials; `deep` for a search of everything below it. */
export function isSecret(place: Place, path: string, deep = false): boolean {
  if (under(SECRETS, path) || isInside(place.secrets, path)) return true;
  if (!deep) return false;
  const stores = [
    ...(place.secrets ?? []),
    ...(place.home ? SECRETS.map((name) => `${place.home}/${name}`) : []),
  ];
  return stores.some((store) => relativeTo(path, store) !== undefined);
}
