import type { HostDescriptor } from '../host.ts';
import { hook } from './adapter.ts';

export const codex: HostDescriptor = {
  name: 'codex',
  title: 'Codex',
  instructionsFile: 'AGENTS.md',
  otherNames: ['omx', 'oh-my-codex'],
  sessionVariable: 'CODEX_SESSION_ID',
  oldest: { program: 'codex', version: '0.177.3', reason: 'it may run a call when its hook fails' },
  settingsFiles: ['.codex/config.toml', '.codex/hooks.json'],
  secretFiles: [],
  toolNames: {
    Read: ['view_image'],
    Patch: ['apply_patch'],
    Bash: ['exec_command'],
    WebSearch: ['web_search'],
    Agent: ['spawn_agent'],
    ToolSearch: ['tool_search', 'list_mcp_resources', 'list_mcp_resource_templates'],
    TodoWrite: ['update_plan'],
    AskUserQuestion: ['request_user_input', 'request_user_input_async'],
    TaskOutput: ['wait_agent'],
    TaskStop: ['close_agent', 'interrupt_agent'],
    ListAgents: ['list_agents', 'list_agent_models'],
    SendMessage: ['send_message', 'followup_task', 'send_input', 'resume_agent'],
    ScheduleWakeup: ['clock.sleep', 'clock.curr_time'],
  },
  enforces: { subagents: true, model: false, hiddenTools: false },
  hook,
  loadInstaller: () => import('./setup.ts'),
};
