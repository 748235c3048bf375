import type { HostDescriptor } from '../host.ts';
import { hook } from './adapter.ts';

export const copilot: HostDescriptor = {
  name: 'copilot',
  title: 'GitHub Copilot CLI',
  instructionsFile: 'AGENTS.md',
  otherNames: ['copilot-cli'],
  sessionVariable: 'COPILOT_AGENT_SESSION_ID',
  oldest: { program: 'copilot', version: '1.0.102', reason: 'it may run a call when its hook fails' },
  settingsFiles: [
    '.copilot/hooks',
    '.copilot/config.json',
    '.copilot/settings.json',
    '.copilot/mcp-config.json',
    '.github/hooks',
    '.github/copilot/settings.json',
    '.github/copilot/settings.local.json',
  ],
  secretFiles: [],
  toolNames: {
    Read: ['view'],
    Grep: ['rg'],
    Write: ['create'],
    ToolSearch: ['fetch_copilot_cli_documentation'],
    TodoWrite: ['sql', 'session_store_sql', 'report_intent'],
    AskUserQuestion: ['ask_user'],
    ExitPlanMode: ['exit_plan_mode'],
    TaskOutput: ['read_bash', 'list_bash', 'read_agent'],
    TaskStop: ['stop_bash'],
    SendMessage: ['write_agent'],
    ReportFindings: ['task_complete'],
  },
  enforces: { subagents: true, model: false, hiddenTools: false },
  hook,
  loadInstaller: () => import('./setup.ts'),
};
