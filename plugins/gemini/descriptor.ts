import type { HostDescriptor } from '../host.ts';
import { hook } from './adapter.ts';

export const gemini: HostDescriptor = {
  name: 'gemini',
  title: 'Gemini CLI',
  instructionsFile: 'GEMINI.md',
  otherNames: ['gemini-cli'],
  oldest: { program: 'gemini', version: '0.72.0', reason: 'its hooks may not stop a call' },
  settingsFiles: [
    '.gemini/settings.json',
    '.gemini/extensions',
    '.gemini/policies',
    '.gemini/trustedFolders.json',
  ],
  secretFiles: ['.gemini/oauth_creds.json'],
  toolNames: {
    Read: ['read_many_files'],
    Edit: ['replace'],
    Bash: ['run_shell_command'],
    WebSearch: ['google_web_search'],
    Skill: ['activate_skill'],
    Agent: ['invoke_agent'],
    ToolSearch: ['get_internal_docs'],
    TodoWrite: ['write_todos', 'update_topic'],
    AskUserQuestion: ['ask_user'],
    EnterPlanMode: ['enter_plan_mode'],
    ExitPlanMode: ['exit_plan_mode'],
    TaskOutput: ['list_background_processes', 'read_background_output'],
    ReportFindings: ['complete_task'],
  },
  enforces: { subagents: true, model: false, hiddenTools: false },
  hook,
  loadInstaller: () => import('./setup.ts'),
};
