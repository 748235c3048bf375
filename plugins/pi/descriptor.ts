import type { HostDescriptor } from '../host.ts';

export const pi: HostDescriptor = {
  name: 'pi',
  title: 'Pi',
  instructionsFile: 'AGENTS.md',
  sessionVariable: 'PI_SESSION_ID',
  oldest: {
    program: 'pi',
    version: '1.11.0',
    reason: 'its tools open other files than the paths that they are given',
  },
  settingsFiles: ['.pi/extensions', '.pi/settings.json', '.pi/agent/extensions', '.pi/agent/settings.json'],
  secretFiles: [],
  toolNames: { Glob: ['find'] },
  // Pi has no subagents.
  enforces: { subagents: false, model: true, hiddenTools: true },
  loadInstaller: () => import('./setup.ts'),
};
