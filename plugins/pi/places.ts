import { homedir } from 'node:os';
import { join } from 'node:path';

export const extensionFile = (): string =>
  join(process.env.PI_CODING_AGENT_DIR || join(homedir(), '.pi', 'agent'), 'extensions', 'statewright.js');
