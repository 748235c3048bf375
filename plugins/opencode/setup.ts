import { errorMessage, PROBE_SESSION } from '@statewright/client';
import type { Installer } from '../setup/installer.ts';
import { loadModule, createModuleInstaller } from '../setup/module.ts';
import { isOnPath } from '../setup/programs.ts';
import type { OpencodeClient } from './plugin-api.ts';
import { pluginFile } from './places.ts';

export const installer: Installer = {
  ...createModuleInstaller('opencode', pluginFile),
  isPresent: () => isOnPath('opencode'),

  async probe(command, directory) {
    const { statewright } = await loadModule<typeof import('./adapter.ts')>(pluginFile());
    const client = { session: { get: async () => ({ data: {} }) } } as unknown as OpencodeClient;
    const hooks = await statewright({ client, directory });
    const use = { tool: 'bash', sessionID: PROBE_SESSION, callID: 'probe' };
    return hooks['tool.execute.before'](use, { args: { command } }).then(() => undefined, errorMessage);
  },
};
