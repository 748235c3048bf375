import { hasHook, type HookHost } from './answer-hook.ts';
import { HOSTS } from './hosts.ts';

const HOOK_HOSTS = HOSTS.filter(hasHook);

export const HOOK_USAGE = `Usage: statewright-hook HOST          answer one hook payload on stdin
       statewright-hook mcp [HOST]    serve the gateway's tools, and that host's hooks, on stdio
       statewright-hook status-line   print the run for Claude Code's status line
HOST is one of ${HOOK_HOSTS.map(({ name }) => name).join(', ')}. "statewright setup" installs these.`;

export function findHookHost(name: string): HookHost {
  const host = HOOK_HOSTS.find((known) => known.name === name);
  if (!host) throw new Error(`Unknown host "${name}".\n${HOOK_USAGE}`);
  return host;
}
