export const HOSTS = new Map([
  ['claude-code', 'Claude Code'],
  ['codex', 'Codex'],
  ['cursor', 'Cursor'],
  ['opencode', 'opencode'],
  ['pi', 'Pi'],
]);

export const hostName = (id: string): string => HOSTS.get(id) ?? id;
