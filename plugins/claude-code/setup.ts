import {
  HOST_TIMEOUT_SECONDS,
  readText,
  SLASH_PROMPT,
  SLASH_USAGE,
  stateFolder,
  writeText,
  type JsonObject,
} from '@statewright/client';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import manifest from '../package.json' with { type: 'json' };
import { buildBridgeHook, usesBridgeHooks } from '../setup/bridge-hooks.ts';
import { removeOwnFile } from '../setup/files.ts';
import { writeLauncher } from '../setup/client-copy.ts';
import {
  faultMendedBySetup,
  type SetupFault,
  type Installer,
  type InstallOptions,
} from '../setup/installer.ts';
import { probeHook } from '../setup/probe.ts';
import { isOnPath, runProgram } from '../setup/programs.ts';
import {
  isOurEntry,
  listHooks,
  readSettings,
  removeSetting,
  setSetting,
  readPath,
} from '../setup/settings.ts';
import { hookCommand, mcpServerEntry } from '../shared/program.ts';
import { claudePath, PLUGIN } from './places.ts';
import { PLUGIN_SERVER } from './servers.ts';

const EVENTS = [
  'SessionStart',
  'SubagentStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PreSkillShellCommand',
  'PostToolUse',
  'PostToolUseFailure',
  'ConfigChange',
  'Stop',
];

/** The events of every tool call, with the fields that each needs. The others are rare, or come before the bridge is up. */
const CALL_FIELDS = ['agent_id', 'tool_use_id'];
const BRIDGE_EVENTS: Record<string, string[]> = {
  PreToolUse: [...CALL_FIELDS, 'tool_input', 'mcp_server'],
  PostToolUse: [...CALL_FIELDS, 'tool_response'],
  PostToolUseFailure: [...CALL_FIELDS, 'error', 'is_interrupt'],
};

const DESCRIPTION = 'State-machine guardrails: a workflow decides which tools the agent may use';

const README = `${DESCRIPTION}.

This plugin puts each tool call to your team's Statewright gateway before it runs, and gives the agent the tools that
load a workflow and move through it. "statewright setup claude-code" wrote it for this machine, "statewright doctor"
tries it, and "statewright setup claude-code --remove" takes it out again.
`;

const COMMAND = `---
description: List, start, show or stop a Statewright workflow
argument-hint: "${SLASH_USAGE}"
disable-model-invocation: true
---
${SLASH_PROMPT}`;

const marketplacePath = (...path: string[]): string => join(stateFolder(), 'claude-code', ...path);
const settingsFile = (): string => claudePath('settings.json');
/** A plugin's own command would have to be typed as `/statewright:statewright`. */
const commandFile = (): string => claudePath('commands/statewright.md');
const commandIsOurs = (): boolean =>
  readText(commandFile())?.includes('Statewright has carried this out') ?? false;
const isRegistered = (): boolean =>
  readPath(readSettings(claudePath('plugins/known_marketplaces.json')), 'statewright') !== undefined;

function buildHook(event: string, options: InstallOptions): JsonObject {
  const fields = usesBridgeHooks(options) && BRIDGE_EVENTS[event];
  const hook = fields
    ? buildBridgeHook(PLUGIN_SERVER, fields)
    : { type: 'command', command: hookCommand('claude-code'), timeout: HOST_TIMEOUT_SECONDS };
  return event.startsWith('Pre') ? { ...hook, onFailure: 'block' } : hook;
}

/** True if that changed the plugin. */
function writeMarketplace(options: InstallOptions): boolean {
  const author = { name: 'Statewright' };
  const hooks = EVENTS.map((event) => [event, [{ hooks: [buildHook(event, options)] }]]);
  const about = { name: 'statewright', description: DESCRIPTION };
  const files = {
    '.claude-plugin/marketplace.json': {
      ...about,
      owner: author,
      plugins: [{ ...about, source: './plugin' }],
    },
    'plugin/.claude-plugin/plugin.json': {
      ...about,
      version: manifest.version,
      license: manifest.license,
      author,
    },
    'plugin/.mcp.json': {
      mcpServers: { statewright: { ...mcpServerEntry('claude-code'), alwaysLoad: true } },
    },
    'plugin/hooks/hooks.json': { hooks: Object.fromEntries(hooks) },
  };
  const launcher = 'plugin/bin/statewright';
  const contents = (): string =>
    [...Object.keys(files), launcher].map((name) => readText(marketplacePath(name))).join();
  const before = contents();
  for (const [name, content] of Object.entries(files))
    writeText(marketplacePath(name), JSON.stringify(content, null, 2));
  writeText(marketplacePath('plugin/README.md'), README);
  // Claude Code puts a plugin's bin on the agent's PATH, for `statewright check`.
  writeLauncher(marketplacePath(launcher), 'statewright.js');
  return contents() !== before;
}

/** Uninstalls the plugin with it. */
function unregisterMarketplace(): void {
  if (isRegistered()) runProgram('claude', 'plugin', 'marketplace', 'remove', 'statewright');
}

export const installer: Installer = {
  isPresent: () => isOnPath('claude'),
  isInstalled: () => existsSync(marketplacePath()),

  async install(options) {
    const { statusLine, enabledPlugins } = readSettings(settingsFile());
    if (writeMarketplace(options) || !isRegistered() || !readPath(enabledPlugins, PLUGIN)) {
      // Claude Code keeps its copy of a plugin until the version changes, so it is installed afresh.
      unregisterMarketplace();
      runProgram('claude', 'plugin', 'install', 'statewright', '--marketplace', marketplacePath());
    }
    const notes: string[] = [];
    if (commandIsOurs() || !existsSync(commandFile())) writeText(commandFile(), COMMAND);
    else notes.push(`${commandFile()} is yours and was left as it is.`);
    const command = hookCommand('status-line');
    if (statusLine === undefined) setSetting(settingsFile(), ['statusLine'], { type: 'command', command });
    else if (!isOurEntry(statusLine))
      notes.push(`Your status line stays. To show the run there, pipe its input to: ${command}`);
    return notes;
  },

  async remove() {
    if (isOnPath('claude')) unregisterMarketplace();
    if (isOurEntry(readSettings(settingsFile()).statusLine)) removeSetting(settingsFile(), ['statusLine']);
    if (commandIsOurs()) removeOwnFile(commandFile());
    // Claude Code keeps its copies of a plugin that was uninstalled.
    for (const copy of ['cache/statewright', 'data/statewright-statewright'])
      removeOwnFile(claudePath(`plugins/${copy}`));
    removeOwnFile(marketplacePath());
  },

  async findFaults(root) {
    const files = [
      join(root, '.claude', 'settings.local.json'),
      join(root, '.claude', 'settings.json'),
      settingsFile(),
    ];
    const findDecidingSetting = (...path: string[]): { file: string; value: unknown } | undefined =>
      files
        .map((file) => ({ file, value: readPath(readSettings(file), ...path) }))
        .find(({ value }) => value !== undefined);
    const faults: SetupFault[] = [];
    const off = findDecidingSetting('disableAllHooks');
    if (off?.value)
      faults.push({
        what: 'All hooks are switched off',
        remedy: `Remove "disableAllHooks" from ${off.file}.`,
      });
    const enabled = findDecidingSetting('enabledPlugins', PLUGIN);
    if (!enabled || !isRegistered())
      faults.push(faultMendedBySetup('claude-code', 'The plugin is not installed'));
    else if (!enabled.value)
      faults.push({ what: 'The plugin is disabled', remedy: `Set "${PLUGIN}" to true in ${enabled.file}.` });
    return faults;
  },

  probe: async (command, cwd) =>
    probeHook(
      'claude-code',
      listHooks(marketplacePath('plugin/hooks/hooks.json'), 'PreToolUse')[0],
      command,
      cwd,
    ),
};
