import { errorMessage, PROBE_SESSION } from '@statewright/client';
import type { Installer } from '../setup/installer.ts';
import { loadModule, moduleInstaller } from '../setup/module.ts';
import { isOnPath } from '../setup/programs.ts';
import type { Client } from './host.ts';
import { pluginFile } from './places.ts';

export const opencode: Installer = {
  ...moduleInstaller('opencode', pluginFile),
  title: 'opencode',
  found: () => isOnPath('opencode'),

  async probe(command, directory) {
    const { statewright } = await loadModule<typeof import('./adapter.ts')>(pluginFile());
    const client = { session: { get: async () => ({ data: {} }) } } as unknown as Client;
    const hooks = await statewright({ client, directory });
    const use = { tool: 'bash', sessionID: PROBE_SESSION, callID: 'probe' };
    return hooks['tool.execute.before'](use, { args: { command } }).then(() => undefined, errorMessage);
  },
};
