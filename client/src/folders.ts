import { join } from 'node:path';
import { currentMachine, type Machine } from './machine.ts';

/** Holds the key. */
export const configFolder = ({ env, home }: Machine = currentMachine()): string =>
  join(env.XDG_CONFIG_HOME || join(home, '.config'), 'statewright');

/** Holds the installed client and the session caches. */
export const stateFolder = ({ env, home }: Machine = currentMachine()): string =>
  join(env.XDG_STATE_HOME || join(home, '.local/state'), 'statewright');
