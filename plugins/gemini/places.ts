import { currentMachine } from '@statewright/client';
import { join } from 'node:path';

export const geminiPath = (path: string, { env, home } = currentMachine()): string =>
  join(env.GEMINI_CLI_HOME || home, '.gemini', path);
