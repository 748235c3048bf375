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

/** The same, as a line for the host's shell. */
export const hookCommand = (...args: string[]): string =>
  hookProgram(...args)
    .map((word) =>
      IS_WINDOWS && /[\\\s]/.test(word) ? `"${word.replaceAll('\\', '/')}"` : quoteShellWord(word),
    )
    .join(' ');

/** Our MCP server, as an entry of a host's settings. It holds no key. */
export function mcpServerEntry(): { command: string; args: string[] } {
  const [command, ...args] = hookProgram('mcp');
  return { command, args };
}
