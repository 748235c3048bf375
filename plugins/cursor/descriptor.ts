import type { HostDescriptor } from '../host.ts';
import { hook } from './adapter.ts';

export const cursor: HostDescriptor = {
  name: 'cursor',
  title: 'Cursor',
  instructionsFile: 'AGENTS.md',
  settingsFiles: ['.cursor/hooks.json', '.cursor/mcp.json'],
  secretFiles: [],
  toolNames: { Edit: ['StrReplace'], Bash: ['shell', 'run_terminal_cmd'] },
  // A subagent gets a conversation of its own, with no word of its parent.
  enforces: { subagents: false, model: false, hiddenTools: false },
  hook,
  loadInstaller: () => import('./setup.ts'),
};
