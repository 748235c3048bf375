import { PROBE_SESSION } from '@statewright/client';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { runHook } from '../../../plugins/setup/programs.ts';
import { readSettings, removeSetting, setSetting } from '../../../plugins/setup/settings.ts';
import { hookCommand } from '../../../plugins/shared/program.ts';

const file = join(homedir(), '.acme/hooks.json');

export const installer = {
  isPresent: () => existsSync(dirname(file)),
  isInstalled: () => 'before' in readSettings(file),
  install: async () => (setSetting(file, ['before'], hookCommand('acme')), []),
  remove: async () => removeSetting(file, ['before']),
  findFaults: async () => [],
  probe: async (run, folder) => runHook(readSettings(file).before, { chat: PROBE_SESSION, folder, run }).no,
};
