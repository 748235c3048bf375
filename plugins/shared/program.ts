import { quoteShellWord, stateFolder } from '@statewright/client';
import { join } from 'node:path';

export const WINDOWS = process.platform === 'win32';

/** The copy of the client that `statewright setup` made. */
export const installed = (...path: string[]): string => join(stateFolder(), 'client', ...path);

/** How a host starts the installed hook. */
export const hookProgram = (...args: string[]): [string, ...string[]] =>
  WINDOWS
    ? ['node', installed('statewright-hook.cjs'), ...args]
    : [installed('bin', 'statewright-hook'), ...args];

/** The same, as a line for the host's shell. */
export const hookCommand = (...args: string[]): string =>
  hookProgram(...args)
    .map((word) =>
      WINDOWS && /[\\\s]/.test(word) ? `"${word.replaceAll('\\', '/')}"` : quoteShellWord(word),
    )
    .join(' ');

/** Our MCP server, as an entry of a host's settings. It holds no key. */
export function mcpServer(): { command: string; args: string[] } {
  const [command, ...args] = hookProgram('mcp');
  return { command, args };
}
