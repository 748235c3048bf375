import { PROBE_SESSION } from '@statewright/client';
import type { Installer } from '../setup/installer.ts';
import { loadModule, moduleInstaller } from '../setup/module.ts';
import { isOnPath } from '../setup/programs.ts';
import { objectOf, textOf } from '../shared/payload.ts';
import type { Pi } from './host.ts';
import { extensionFile } from './places.ts';

const ignore = (): void => undefined;

export const pi: Installer = {
  ...moduleInstaller('pi', extensionFile),
  title: 'Pi',
  found: () => isOnPath('pi'),

  async probe(command, cwd) {
    const extension = await loadModule<typeof import('./adapter.ts')>(extensionFile());
    const handlers = new Map<string, (event: unknown, context: unknown) => unknown>();
    const host = { on: handlers.set.bind(handlers), registerMcpServer: ignore, registerCommand: ignore };
    extension.default({ ...host, getActiveTools: () => [] } as unknown as Pi);
    const context = { cwd, sessionManager: { getSessionId: () => PROBE_SESSION }, ui: { setStatus: ignore } };
    const event = { toolName: 'bash', toolCallId: 'probe', input: { command } };
    return textOf(objectOf(await handlers.get('tool_call')?.(event, context)).reason);
  },
};
