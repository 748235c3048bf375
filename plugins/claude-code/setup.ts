import {
  HOST_TIMEOUT_SECONDS,
  readText,
  SLASH_PROMPT,
  SLASH_USAGE,
  stateFolder,
  writeText,
} from '@statewright/client';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import manifest from '../package.json' with { type: 'json' };
import { writeLauncher } from '../setup/client-copy.ts';
import { setUpAgain, type Fault, type Installer } from '../setup/installer.ts';
import { probeHook } from '../setup/probe.ts';
import { isOnPath, runProgram } from '../setup/programs.ts';
import { isOurs, readSettings, removeSetting, setSetting, valueAt } from '../setup/settings.ts';
import { hookCommand, mcpServer } from '../shared/program.ts';
import { claudeFolder, PLUGIN } from './places.ts';

const EVENTS = [
  'SessionStart',
  'SubagentStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
  'ConfigChange',
  'Stop',
];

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

const marketplace = (...path: string[]): string => join(stateFolder(), 'claude-code', ...path);
const settings = (): string => claudeFolder('settings.json');
/** A plugin's own command would have to be typed as `/statewright:statewright`. */
const commandFile = (): string => claudeFolder('commands', 'statewright.md');
const commandIsOurs = (): boolean =>
  readText(commandFile())?.includes('Statewright has carried this out') ?? false;
const registered = (): boolean =>
  valueAt(readSettings(claudeFolder('plugins', 'known_marketplaces.json')), 'statewright') !== undefined;

/** True if that changed the plugin. */
function writeMarketplace(): boolean {
  const author = { name: 'Statewright' };
  const hook = { type: 'command', command: hookCommand('claude-code'), timeout: HOST_TIMEOUT_SECONDS };
  const hooks = EVENTS.map((event) => [
    event,
    [{ hooks: [event === 'PreToolUse' ? { ...hook, onFailure: 'block' } : hook] }],
  ]);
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
    'plugin/.mcp.json': { mcpServers: { statewright: { ...mcpServer(), alwaysLoad: true } } },
    'plugin/hooks/hooks.json': { hooks: Object.fromEntries(hooks) },
  };
  const launcher = 'plugin/bin/statewright';
  const contents = (): string =>
    [...Object.keys(files), launcher].map((name) => readText(marketplace(name))).join();
  const before = contents();
  for (const [name, content] of Object.entries(files))
    writeText(marketplace(name), JSON.stringify(content, null, 2));
  writeText(marketplace('plugin/README.md'), README);
  // Claude Code puts a plugin's bin on the agent's PATH, for `statewright check`.
  writeLauncher(marketplace(launcher), 'statewright.js');
  return contents() !== before;
}

/** Uninstalls the plugin with it. */
function unregister(): void {
  if (registered()) runProgram('claude', 'plugin', 'marketplace', 'remove', 'statewright');
}

export const claudeCode: Installer = {
  name: 'claude-code',
  title: 'Claude Code',
  found: () => isOnPath('claude'),
  installed: () => existsSync(marketplace()),

  async install() {
    const { statusLine, enabledPlugins } = readSettings(settings());
    if (writeMarketplace() || !registered() || !valueAt(enabledPlugins, PLUGIN)) {
      // Claude Code keeps its copy of a plugin until the version changes, so it is installed afresh.
      unregister();
      runProgram('claude', 'plugin', 'install', 'statewright', '--marketplace', marketplace());
    }
    const notes: string[] = [];
    if (commandIsOurs() || !existsSync(commandFile())) writeText(commandFile(), COMMAND);
    else notes.push(`${commandFile()} is yours and was left as it is.`);
    const command = hookCommand('status-line');
    if (statusLine === undefined) setSetting(settings(), ['statusLine'], { type: 'command', command });
    else if (!isOurs(statusLine))
      notes.push(`Your status line stays. To show the run there, pipe its input to: ${command}`);
    return notes;
  },

  async remove() {
    if (isOnPath('claude')) unregister();
    if (isOurs(readSettings(settings()).statusLine)) removeSetting(settings(), ['statusLine']);
    if (commandIsOurs()) rmSync(commandFile());
    rmSync(marketplace(), { recursive: true, force: true });
  },

  async faults(root) {
    const files = [
      join(root, '.claude', 'settings.local.json'),
      join(root, '.claude', 'settings.json'),
      settings(),
    ];
    const deciding = (...path: string[]): { file: string; value: unknown } | undefined =>
      files
        .map((file) => ({ file, value: valueAt(readSettings(file), ...path) }))
        .find(({ value }) => value !== undefined);
    const faults: Fault[] = [];
    const off = deciding('disableAllHooks');
    if (off?.value)
      faults.push({
        what: 'All hooks are switched off',
        remedy: `Remove "disableAllHooks" from ${off.file}.`,
      });
    const enabled = deciding('enabledPlugins', PLUGIN);
    if (!enabled || !registered()) faults.push(setUpAgain('claude-code', 'The plugin is not installed'));
    else if (!enabled.value)
      faults.push({ what: 'The plugin is disabled', remedy: `Set "${PLUGIN}" to true in ${enabled.file}.` });
    return faults;
  },

  probe: async (command, cwd) => probeHook(hookCommand('claude-code'), command, cwd),
};
