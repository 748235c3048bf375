import { currentMachine } from '@statewright/client';
import { join } from 'node:path';

export const PLUGIN = 'statewright@statewright';

export const claudePath = (path: string, { env, home } = currentMachine()): string =>
  join(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), path);
