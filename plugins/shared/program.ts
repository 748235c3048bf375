import { quoteShellWord, stateFolder } from '@statewright/client';
import { join } from 'node:path';

export const IS_WINDOWS = process.platform === 'win32';

/** The copy of the client that `statewright setup` made. */
export const installedPath = (...path: string[]): string => join(stateFolder(), 'client', ...path);

/** How a host starts the installed hook. */
export const hookProgram = (...args: string[]): [string, ...string[]] =>
  IS_WINDOWS
    ? ['node', installedPath('statewright-hook.cjs'), ...args]
    : [installedPath('bin', 'statewright-hook'), ...args];

const toShellLine = (words: string[]): string =>
  words
    .map((word) =>
      IS_WINDOWS && /[\\\s]/.test(word) ? `"${word.replaceAll('\\', '/')}"` : quoteShellWord(word),
    )
    .join(' ');

/** The same, as a line for the host's shell. */
export const hookCommand = (...args: string[]): string => toShellLine(hookProgram(...args));

/** The bridge's tool for hooks. It is left out of the list of tools, so no model can call it. */
export const HOOK_TOOL = 'statewright_hook';

const bridgeProgram = (host: string): [string, ...string[]] => [
  installedPath('bin', 'statewright-bridge'),
  host,
];

export const bridgeCommand = (host: string): string => toShellLine(bridgeProgram(host));

/** Our MCP server, as an entry of a host's settings. It holds no key. With `host`, it serves that host's hooks too. */
export function mcpServerEntry(host?: string): { command: string; args: string[] } {
  const [command, ...args] = host && !IS_WINDOWS ? bridgeProgram(host) : hookProgram('mcp');
  return { command, args };
}
