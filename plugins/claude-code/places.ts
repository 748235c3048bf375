import { homedir } from 'node:os';
import { join } from 'node:path';

export const PLUGIN = 'statewright@statewright';

export const claudeFolder = (...path: string[]): string =>
  join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'), ...path);
