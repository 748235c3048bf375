import { applyEnvironment, quoteShellWord } from '@statewright/client';
import type { CommandEnvironment } from '@statewright/engine/internal';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { listCredentialVariables } from '../model/credentials.ts';

const OWN_SECRETS = ['STATEWRIGHT_*', 'POCKETBASE_*'];
const NON_INTERACTIVE = { NO_COLOR: '1', PAGER: 'cat', GIT_TERMINAL_PROMPT: '0' };

/** Checks may run `statewright`, which ships beside this program but need not be on the PATH. */
function defineStatewrightFunction(): Record<string, string> {
  const program = fileURLToPath(new URL('statewright.js', import.meta.url));
  const command = `${quoteShellWord(process.execPath)} ${quoteShellWord(program)}`;
  return existsSync(program) ? { 'BASH_FUNC_statewright%%': `() { ${command} "$@"; }` } : {};
}

/** The variables for a model's command: the runner's own without its secrets, and then the state's rules. */
export const buildCommandEnvironment = (state?: CommandEnvironment, base = process.env): NodeJS.ProcessEnv =>
  applyEnvironment(base, {
    unset: [...OWN_SECRETS, ...listCredentialVariables(), ...(state?.unset ?? [])],
    set: { ...defineStatewrightFunction(), ...NON_INTERACTIVE, ...state?.set },
  });
