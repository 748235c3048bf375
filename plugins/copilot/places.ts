import { currentMachine } from '@statewright/client';
import { join } from 'node:path';

export const copilotPath = (path: string, { env, home } = currentMachine()): string =>
  join(env.COPILOT_HOME || join(home, '.copilot'), path);
