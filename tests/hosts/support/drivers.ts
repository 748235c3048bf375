// How each real host is pointed at the scripted model, and what its tools are called.
import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';

const on = (...names) => Object.fromEntries(names.map((name) => [name, '1']));

const claudeCode = {
  name: 'claude-code',
  prepare(machine, url) {
    const quiet = on(
      'CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC',
      'DISABLE_TELEMETRY',
      'DISABLE_AUTOUPDATER',
      'DISABLE_ERROR_REPORTING',
    );
    Object.assign(machine.env, { ANTHROPIC_API_KEY: 'dummy', ANTHROPIC_BASE_URL: url, ...quiet });
  },
  // The workflow tools are not among the allowed ones: they must need no prompt.
  command: (prompt) => [
    'claude',
    '-p',
    prompt,
    '--permission-mode',
    'default',
    '--allowedTools',
    'Bash,Edit,Write,Agent,Monitor,Skill',
  ],
  tools: (machine) => ({
    workflow: (tool, input = {}) => ({
      name: `mcp__plugin_statewright_statewright__statewright_${tool}`,
      input,
    }),
    shell: (command, more = {}) => ({ name: 'Bash', input: { command, ...more } }),
    read: (file) => ({ name: 'Read', input: { file_path: machine.path(file) } }),
    write: (file, content) => ({ name: 'Write', input: { file_path: machine.path(file), content } }),
    edit: (file, old_string, new_string) => ({
      name: 'Edit',
      input: { file_path: machine.path(file), old_string, new_string },
    }),
    subagent: (prompt) => ({
      name: 'Agent',
      input: { description: 'help', prompt, subagent_type: 'general-purpose', run_in_background: false },
    }),
  }),
};

const marked = (mark, text) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => mark + line)
    .join('\n');
const patch = (body) => ({ name: 'apply_patch', input: `*** Begin Patch\n${body}\n*** End Patch\n` });
const exec = (cmd, more = {}) => ({
  name: 'exec_command',
  input: { cmd, login: false, yield_time_ms: 30_000, ...more },
});

/** What Codex uses at a terminal. It needs user namespaces, which many CI machines lack. */
export const CODEX_SANDBOX =
  spawnSync('unshare', ['--user', '--net', 'true']).status === 0 ? 'workspace-write' : 'danger-full-access';

const codex = {
  name: 'codex',
  prepare(machine, url) {
    machine.env.MOCK_KEY = 'dummy';
    machine.write(
      join(machine.home, '.codex/config.toml'),
      `# The member's own settings
model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false

[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"

[analytics]
enabled = false

[features]
plugins = false
apps = false
api_key_model_discovery = false
daemon_auto_start = false
multi_agent_v2 = true
`,
    );
  },
  command: (prompt) => ['codex', 'exec', '-s', CODEX_SANDBOX, prompt],
  tools: () => ({
    workflow: (tool, input = {}) => ({ namespace: 'mcp__statewright', name: `statewright_${tool}`, input }),
    shell: exec,
    read: (file) => exec(`cat ${file}`),
    write: (file, content) => patch(`*** Add File: ${file}\n${marked('+', content)}`),
    edit: (file, old, fresh) =>
      patch(`*** Update File: ${file}\n@@\n${marked('-', old)}\n${marked('+', fresh)}`),
    subagent: (message) => ({
      namespace: 'collaboration',
      name: 'spawn_agent',
      input: { task_name: 'helper', message, fork_turns: 'none' },
    }),
  }),
};

/** Oh My Codex launches Codex, with hooks and settings of its own beside ours. */
const ohMyCodex = {
  ...codex,
  name: 'oh-my-codex',
  prepare(machine, url) {
    codex.prepare(machine, url);
    machine.env.OMX_AUTO_UPDATE = '0';
    execFileSync('omx', ['setup', '--scope', 'user'], {
      cwd: machine.project,
      env: machine.env,
      stdio: 'pipe',
    });
  },
  command: (prompt) => ['omx', ...codex.command(prompt).slice(1)],
};

const opencode = {
  name: 'opencode',
  prepare(machine, url) {
    const quiet = on(
      ...['MODELS_FETCH', 'AUTOUPDATE', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS'].map(
        (name) => `OPENCODE_DISABLE_${name}`,
      ),
    );
    Object.assign(machine.env, { npm_config_offline: 'true', ...quiet });
    machine.write(join(machine.home, '.config/opencode/opencode.json'), {
      provider: {
        mock: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${url}/v1`, apiKey: 'dummy' },
          models: { usual: {}, planner: {} },
        },
      },
      enabled_providers: ['mock'],
      autoupdate: false,
      share: 'disabled',
    });
  },
  command: (prompt) => ['opencode', 'run', '-m', 'mock/usual', ...prompt.split(' ')],
  tools: () => ({
    workflow: (tool, input = {}) => ({ name: `statewright_${tool}`, input }),
    shell: (command) => ({ name: 'bash', input: { command } }),
    read: (filePath) => ({ name: 'read', input: { filePath } }),
    write: (filePath, content) => ({ name: 'write', input: { filePath, content } }),
    edit: (filePath, oldString, newString) => ({ name: 'edit', input: { filePath, oldString, newString } }),
    subagent: (prompt) => ({
      name: 'task',
      input: { description: 'help', prompt, subagent_type: 'general' },
    }),
  }),
};

const pi = {
  name: 'pi',
  prepare(machine, url) {
    Object.assign(machine.env, { PI_OFFLINE: '1', PI_TELEMETRY: '0' });
    const models = ['usual', 'planner'].map((id) => ({ id, reasoning: true }));
    machine.write(join(machine.home, '.pi/agent/models.json'), {
      providers: { mock: { baseUrl: `${url}/v1`, api: 'openai-completions', apiKey: 'dummy', models } },
    });
  },
  command: (prompt) => ['pi', '--provider', 'mock', '--model', 'usual', '-p', prompt],
  tools: () => ({
    workflow: (tool, input = {}) => ({ name: `mcp__statewright__statewright_${tool}`, input }),
    shell: (command) => ({ name: 'bash', input: { command } }),
    read: (path) => ({ name: 'read', input: { path } }),
    write: (path, content) => ({ name: 'write', input: { path, content } }),
    edit: (path, oldText, newText) => ({ name: 'edit', input: { path, edits: [{ oldText, newText }] } }),
  }),
};

const gemini = {
  name: 'gemini',
  prepare(machine, url) {
    Object.assign(machine.env, {
      GEMINI_API_KEY: 'dummy',
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
    });
    machine.write(join(machine.home, '.gemini/settings.json'), {
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false },
    });
  },
  command: (prompt) => ['gemini', '--yolo', '-m', 'usual', '-p', prompt],
  tools: () => ({
    workflow: (tool, input = {}) => ({ name: `mcp_statewright_statewright_${tool}`, input }),
    shell: (command, more = {}) => ({ name: 'run_shell_command', input: { command, ...more } }),
    read: (file_path) => ({ name: 'read_file', input: { file_path } }),
    write: (file_path, content) => ({ name: 'write_file', input: { file_path, content } }),
    edit: (file_path, old_string, new_string) => ({
      name: 'replace',
      input: { file_path, old_string, new_string, instruction: 'Fix it.' },
    }),
    subagent: (prompt) => ({ name: 'invoke_agent', input: { agent_name: 'generalist', prompt } }),
    report: (response) => ({ name: 'complete_task', input: { result: { response } } }),
  }),
};

const copilot = {
  name: 'copilot',
  prepare(machine, url) {
    Object.assign(machine.env, {
      COPILOT_OFFLINE: 'true',
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_MODEL: 'usual',
    });
  },
  command: (prompt) => ['copilot', '--allow-all-tools', '-p', prompt],
  tools: (machine) => ({
    workflow: (tool, input = {}) => ({ name: `statewright-statewright_${tool}`, input }),
    shell: (command, more = {}) => ({ name: 'bash', input: { command, description: 'run', ...more } }),
    read: (file) => ({ name: 'view', input: { path: machine.path(file) } }),
    write: (file, file_text) => ({ name: 'create', input: { path: machine.path(file), file_text } }),
    edit: (file, old_str, new_str) => ({
      name: 'edit',
      input: { path: machine.path(file), old_str, new_str },
    }),
    subagent: (prompt) => ({
      name: 'task',
      input: { name: 'helper', description: 'help', prompt, agent_type: 'general-purpose', mode: 'sync' },
    }),
  }),
};

export { ohMyCodex };

export const DRIVERS = { claudeCode, codex, copilot, gemini, opencode, pi };
