import type { HostDescriptor } from '../host.ts';

export const opencode: HostDescriptor = {
  name: 'opencode',
  title: 'opencode',
  instructionsFile: 'AGENTS.md',
  settingsFiles: [
    '.opencode/plugin',
    '.opencode/plugins',
    'opencode.json',
    'opencode.jsonc',
    '.config/opencode',
  ],
  secretFiles: [],
  toolNames: { LS: ['list'], TodoWrite: ['TodoRead'], AskUserQuestion: ['question'] },
  enforces: { subagents: true, model: true, hiddenTools: false },
  loadInstaller: () => import('./setup.ts'),
};
