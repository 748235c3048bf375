import type { HostDescriptor } from '../host.ts';
import { hook } from './adapter.ts';

export const claudeCode: HostDescriptor = {
  name: 'claude-code',
  title: 'Claude Code',
  instructionsFile: 'CLAUDE.md',
  otherNames: ['claude'],
  sessionVariable: 'CLAUDE_CODE_SESSION_ID',
  oldest: { program: 'claude', version: '2.1.358', reason: 'it may run a call when its hook fails' },
  settingsFiles: [
    '.claude/settings.json',
    '.claude/settings.local.json',
    '.claude/plugins',
    '.claude.json',
    '.mcp.json',
  ],
  secretFiles: ['.claude/.credentials.json'],
  toolNames: {
    Agent: ['Task'],
    TodoWrite: ['TaskCreate', 'TaskGet', 'TaskList', 'TaskUpdate'],
    TaskOutput: ['BashOutput'],
    TaskStop: ['KillShell'],
    ReportFindings: ['StructuredOutput'],
  },
  enforces: { subagents: true, model: false, hiddenTools: false },
  hook,
  loadInstaller: () => import('./setup.ts'),
};
