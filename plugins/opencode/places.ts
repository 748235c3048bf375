import { homedir } from 'node:os';
import { join } from 'node:path';

export const pluginFile = (): string =>
  join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'opencode', 'plugins', 'statewright.js');
