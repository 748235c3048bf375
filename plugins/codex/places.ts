import { currentMachine } from '@statewright/client';
import { resolve } from 'node:path';

export const codexPath = (path: string, { env, home, cwd } = currentMachine()): string =>
  resolve(cwd, env.CODEX_HOME || resolve(home, '.codex'), path);
