import { PROBE_SESSION } from '@statewright/client';
import type { Installer } from '../setup/installer.ts';
import { loadModule, createModuleInstaller } from '../setup/module.ts';
import { isOnPath } from '../setup/programs.ts';
import { asObject, asText } from '../shared/payload.ts';
import type { Pi } from './extension-api.ts';
import { extensionFile } from './places.ts';

const ignore = (): void => undefined;

export const installer: Installer = {
  ...createModuleInstaller('pi', extensionFile),
  isPresent: () => isOnPath('pi'),

  async probe(command, cwd) {
    const extension = await loadModule<typeof import('./adapter.ts')>(extensionFile());
    const handlers = new Map<string, (event: unknown, context: unknown) => unknown>();
    const host = { on: handlers.set.bind(handlers), registerMcpServer: ignore, registerCommand: ignore };
    extension.default({ ...host, getActiveTools: () => [] } as unknown as Pi);
    const context = { cwd, sessionManager: { getSessionId: () => PROBE_SESSION }, ui: { setStatus: ignore } };
    const event = { toolName: 'bash', toolCallId: 'probe', input: { command } };
    return asText(asObject(await handlers.get('tool_call')?.(event, context)).reason);
  },
};
