import {
  HOST_TIMEOUT_SECONDS,
  PROBE_SESSION,
  readText,
  SLASH_PROMPT,
  SLASH_USAGE,
  writeText,
} from '@statewright/client';
import { join } from 'node:path';
import { removeOwnFile } from '../setup/files.ts';
import { faultMendedBySetup, type Installer, type SetupFault } from '../setup/installer.ts';
import { isOnPath, runHook } from '../setup/programs.ts';
import {
  isOurEntry,
  listHooks,
  readPath,
  readSettings,
  removeHook,
  removeSetting,
  setHook,
  setSetting,
} from '../setup/settings.ts';
import { asText, PROMPTLESS_TOOLS } from '../shared/payload.ts';
import { hookCommand, IS_WINDOWS, mcpServerEntry } from '../shared/program.ts';
import { geminiPath } from './places.ts';

const EVENTS = ['SessionStart', 'BeforeAgent', 'BeforeTool', 'AfterTool', 'AfterAgent'];

const OWN_FILES = {
  'commands/statewright.toml': `description = ${JSON.stringify(`Statewright: ${SLASH_USAGE}`)}
prompt = ${JSON.stringify(SLASH_PROMPT.replace('$ARGUMENTS', '{{args}}'))}
`,
  'policies/statewright.toml': `# Statewright's workflow tools change nothing on this machine, so they need no prompt.
[[rule]]
mcpName = "statewright"
toolName = ${JSON.stringify(PROMPTLESS_TOOLS)}
decision = "allow"
priority = 1
`,
};

const settingsFile = (): string => geminiPath('settings.json');

/** Gemini runs the call when its hook is killed or exits with 1. Only status 2 with a message stops it. */
function buildCommand(event: string): string {
  const command = hookCommand('gemini');
  if (event !== 'BeforeTool' || IS_WINDOWS) return command;
  return `${command} || { echo 'The Statewright hook failed, so this call is refused.' >&2; exit 2; }`;
}

export const installer: Installer = {
  isPresent: () => isOnPath('gemini'),
  isInstalled: () => isOurEntry(readText(settingsFile())),

  async install() {
    setSetting(settingsFile(), ['mcpServers', 'statewright'], mcpServerEntry());
    for (const event of EVENTS) {
      const hook = { name: 'statewright', type: 'command', command: buildCommand(event) };
      setHook(settingsFile(), event, { hooks: [{ ...hook, timeout: HOST_TIMEOUT_SECONDS * 1000 }] });
    }
    for (const [name, text] of Object.entries(OWN_FILES)) writeText(geminiPath(name), text);
    return [];
  },

  async remove() {
    for (const event of EVENTS) removeHook(settingsFile(), event);
    removeSetting(settingsFile(), ['mcpServers', 'statewright']);
    for (const name of Object.keys(OWN_FILES)) removeOwnFile(geminiPath(name));
  },

  async findFaults(root) {
    const faults: SetupFault[] = [];
    for (const file of [join(root, '.gemini', 'settings.json'), settingsFile()]) {
      const settings = readSettings(file);
      const disabled = [readPath(settings, 'hooksConfig', 'disabled')].flat().includes('statewright');
      if (disabled || readPath(settings, 'hooksConfig', 'enabled') === false)
        faults.push({ what: 'The hooks are switched off', remedy: `Remove "hooksConfig" from ${file}.` });
    }
    if (!EVENTS.every((event) => listHooks(settingsFile(), event).some(isOurEntry)))
      faults.push(faultMendedBySetup('gemini', 'Some of the hooks are missing'));
    if (!readPath(readSettings(settingsFile()), 'mcpServers', 'statewright'))
      faults.push(faultMendedBySetup('gemini', 'The MCP server is missing'));
    return faults;
  },

  async probe(command, cwd) {
    const [hook] = readPath(listHooks(settingsFile(), 'BeforeTool').find(isOurEntry), 'hooks') as unknown[];
    const call = { tool_name: 'run_shell_command', tool_input: { command } };
    const payload = { session_id: PROBE_SESSION, cwd, hook_event_name: 'BeforeTool', ...call };
    return asText(runHook(String(readPath(hook, 'command')), payload).reason);
  },
};
