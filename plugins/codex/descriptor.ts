import type { HostDescriptor } from '../host.ts';
import { hook } from './adapter.ts';

export const codex: HostDescriptor = {
  name: 'codex',
  title: 'Codex',
  otherNames: ['omx', 'oh-my-codex'],
  sessionVariable: 'CODEX_SESSION_ID',
  settingsFiles: ['.codex/config.toml', '.codex/hooks.json'],
  secretFiles: [],
  toolNames: {
    Read: ['view_image'],
    Patch: ['apply_patch'],
    Bash: ['exec_command'],
    WebSearch: ['web_search'],
    Agent: ['spawn_agent'],
    ToolSearch: ['tool_search'],
    TodoWrite: ['update_plan'],
    AskUserQuestion: ['request_user_input'],
    TaskOutput: ['wait_agent'],
    TaskStop: ['close_agent'],
    ListAgents: ['list_agents'],
    SendMessage: ['send_message'],
  },
  enforces: { subagents: true, model: false, hiddenTools: false },
  hook,
  loadInstaller: () => import('./setup.ts'),
};
