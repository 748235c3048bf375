import { HOST_TIMEOUT_SECONDS, PROBE_SESSION, readText, writeText } from '@statewright/client';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { removeOwnFile } from '../setup/files.ts';
import { faultMendedBySetup, type Installer, type SetupFault } from '../setup/installer.ts';
import { isOnPath, runHook } from '../setup/programs.ts';
import { readPath, readSettings, removeSetting, setSetting } from '../setup/settings.ts';
import { asText } from '../shared/payload.ts';
import { hookCommand, mcpServerEntry } from '../shared/program.ts';
import { copilotPath } from './places.ts';

const EVENTS = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
  'Stop',
];

const hooksFile = (): string => copilotPath('hooks/statewright.json');
const serversFile = (): string => copilotPath('mcp-config.json');

function formatHooks(): string {
  const command = hookCommand('copilot');
  const hook = { type: 'command', bash: command, powershell: command, timeoutSec: HOST_TIMEOUT_SECONDS };
  const hooks = Object.fromEntries(EVENTS.map((event) => [event, [hook]]));
  return `${JSON.stringify({ version: 1, hooks }, null, 2)}\n`;
}

export const installer: Installer = {
  isPresent: () => isOnPath('copilot'),
  isInstalled: () => existsSync(hooksFile()),

  async install() {
    setSetting(serversFile(), ['mcpServers', 'statewright'], {
      type: 'local',
      ...mcpServerEntry(),
      tools: ['*'],
    });
    writeText(hooksFile(), formatHooks());
    return [];
  },

  async remove() {
    removeSetting(serversFile(), ['mcpServers', 'statewright']);
    removeOwnFile(hooksFile());
  },

  async findFaults(root) {
    const projectFiles = ['settings.json', 'settings.local.json'].map((name) =>
      join(root, '.github', 'copilot', name),
    );
    const faults: SetupFault[] = [...projectFiles, copilotPath('settings.json'), copilotPath('config.json')]
      .filter((file) => readSettings(file).disableAllHooks === true)
      .map((file) => ({
        what: 'All hooks are switched off',
        remedy: `Remove "disableAllHooks" from ${file}.`,
      }));
    if (readText(hooksFile()) !== formatHooks())
      faults.push(faultMendedBySetup('copilot', `${hooksFile()} is changed or out of date`));
    if (!readPath(readSettings(serversFile()), 'mcpServers', 'statewright'))
      faults.push(faultMendedBySetup('copilot', 'The MCP server is missing'));
    return faults;
  },

  async probe(command, cwd) {
    const payload = { session_id: PROBE_SESSION, cwd, hook_event_name: 'PreToolUse' };
    const reply = runHook(hookCommand('copilot'), { ...payload, tool_name: 'Bash', tool_input: { command } });
    return asText(reply.permissionDecisionReason);
  },
};
