import { homedir } from 'node:os';
import { join } from 'node:path';

const xdg = (variable: string, usual: string): string =>
  join(process.env[variable] || join(homedir(), usual), 'statewright');

/** Holds the key. */
export const configFolder = (): string => xdg('XDG_CONFIG_HOME', '.config');

/** Holds the installed client and what the hook remembers of sessions. */
export const stateFolder = (): string => xdg('XDG_STATE_HOME', '.local/state');
