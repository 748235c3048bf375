import { findProject, HOST_TIMEOUT_SECONDS, PROBE_SESSION, readText, writeText } from '@statewright/client';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { removeFolderIfEmpty, removeOwnFile } from '../setup/files.ts';
import { faultMendedBySetup, type Installer } from '../setup/installer.ts';
import { isOnPath, runHook } from '../setup/programs.ts';
import {
  listHooks,
  isOurEntry,
  readSettings,
  removeHook,
  removeSetting,
  setHook,
  setSetting,
  readPath,
} from '../setup/settings.ts';
import { asText } from '../shared/payload.ts';
import { hookCommand, mcpServerEntry } from '../shared/program.ts';
import { cursorPath } from './places.ts';

const PERMISSION_EVENTS = ['preToolUse', 'beforeMCPExecution', 'subagentStart'];
const EVENTS = [
  ...PERMISSION_EVENTS,
  'postToolUse',
  'postToolUseFailure',
  'sessionStart',
  'beforeSubmitPrompt',
  'afterMCPExecution',
  'afterAgentResponse',
  'stop',
];

const RULE = `---
description: Working under a Statewright workflow
alwaysApply: true
---
A Statewright workflow may govern this conversation. Call statewright_get_state before you start, and keep to the
tools and instructions of the current state. Move on with statewright_transition. A refusal says what is allowed and
which events lead on: follow it, and do not look for another way to do what was refused.

When the user types "/statewright list", "start <workflow>", "status" or "stop", call statewright_list_workflows,
statewright_load_workflow, statewright_get_status or statewright_deactivate.
`;

const hooksFile = (): string => cursorPath('hooks.json');
const serversFile = (): string => cursorPath('mcp.json');

/** Cursor reads rules files only from a project. */
function ruleFile(): string | undefined {
  const { root } = findProject(process.cwd());
  return existsSync(join(root, '.git')) ? join(root, '.cursor', 'rules', 'statewright.mdc') : undefined;
}

export const installer: Installer = {
  isPresent: () => isOnPath('cursor') || isOnPath('cursor-agent') || existsSync(cursorPath()),
  isInstalled: () => isOurEntry(readText(hooksFile())),

  async install() {
    if (readSettings(hooksFile()).version === undefined) setSetting(hooksFile(), ['version'], 1);
    setSetting(serversFile(), ['mcpServers', 'statewright'], mcpServerEntry());
    for (const event of EVENTS) {
      const hook = { command: hookCommand('cursor'), timeout: HOST_TIMEOUT_SECONDS };
      setHook(hooksFile(), event, PERMISSION_EVENTS.includes(event) ? { ...hook, failClosed: true } : hook);
    }
    const rule = ruleFile();
    if (!rule) return ['Run "statewright setup cursor" inside a repository to give it the rules file.'];
    if (!existsSync(rule)) writeText(rule, RULE);
    return [`The rules file is ${rule}.`];
  },

  async remove() {
    for (const event of EVENTS) removeHook(hooksFile(), event);
    if (Object.keys(readSettings(hooksFile())).join() === 'version') removeSetting(hooksFile(), ['version']);
    removeSetting(serversFile(), ['mcpServers', 'statewright']);
    const rule = ruleFile();
    if (rule && readText(rule) === RULE) {
      removeOwnFile(rule);
      removeFolderIfEmpty(dirname(dirname(rule)));
    }
  },

  async findFaults() {
    const closed = PERMISSION_EVENTS.every((event) =>
      readPath(listHooks(hooksFile(), event).find(isOurEntry), 'failClosed'),
    );
    const served = readPath(readSettings(serversFile()), 'mcpServers', 'statewright');
    return [
      ...(closed
        ? []
        : [faultMendedBySetup('cursor', 'A hook is missing, or lets calls through when it fails')]),
      ...(served ? [] : [faultMendedBySetup('cursor', 'The MCP server is missing')]),
    ];
  },

  async probe(command, cwd) {
    const hook = String(readPath(listHooks(hooksFile(), 'preToolUse').find(isOurEntry), 'command'));
    const payload = { conversation_id: PROBE_SESSION, workspace_roots: [cwd], hook_event_name: 'preToolUse' };
    return asText(runHook(hook, { ...payload, tool_name: 'Shell', tool_input: { command } }).agent_message);
  },
};
