import { findProject, HOST_TIMEOUT_SECONDS, PROBE_SESSION, readText, writeText } from '@statewright/client';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setUpAgain, type Installer } from '../setup/installer.ts';
import { isOnPath, runHook } from '../setup/programs.ts';
import {
  hooksOn,
  isOurs,
  readSettings,
  removeHook,
  removeSetting,
  setHook,
  setSetting,
  valueAt,
} from '../setup/settings.ts';
import { textOf } from '../shared/payload.ts';
import { hookCommand, mcpServer } from '../shared/program.ts';
import { cursorFolder } from './places.ts';

const GATES = ['preToolUse', 'beforeMCPExecution'];
const EVENTS = [...GATES, 'postToolUse', 'postToolUseFailure', 'sessionStart', 'beforeSubmitPrompt'];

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

const hooksFile = (): string => cursorFolder('hooks.json');
const serversFile = (): string => cursorFolder('mcp.json');

/** Cursor reads rules files only from a project. */
function ruleFile(): string | undefined {
  const { root } = findProject(process.cwd());
  return existsSync(join(root, '.git')) ? join(root, '.cursor', 'rules', 'statewright.mdc') : undefined;
}

export const cursor: Installer = {
  name: 'cursor',
  title: 'Cursor',
  found: () => isOnPath('cursor') || isOnPath('cursor-agent') || existsSync(cursorFolder()),
  installed: () => isOurs(readText(hooksFile())),

  async install() {
    if (readSettings(hooksFile()).version === undefined) setSetting(hooksFile(), ['version'], 1);
    setSetting(serversFile(), ['mcpServers', 'statewright'], mcpServer());
    for (const event of EVENTS) {
      const hook = { command: hookCommand('cursor'), timeout: HOST_TIMEOUT_SECONDS };
      setHook(hooksFile(), event, GATES.includes(event) ? { ...hook, failClosed: true } : hook);
    }
    const rule = ruleFile();
    if (!rule) return ['Run "statewright setup cursor" inside a repository to give it the rules file.'];
    if (!existsSync(rule)) writeText(rule, RULE);
    return [`The rules file is ${rule}.`];
  },

  async remove() {
    for (const event of EVENTS) removeHook(hooksFile(), event);
    removeSetting(serversFile(), ['mcpServers', 'statewright']);
    const rule = ruleFile();
    if (rule && readText(rule) === RULE) rmSync(rule);
  },

  async faults() {
    const closed = GATES.every((event) => valueAt(hooksOn(hooksFile(), event).find(isOurs), 'failClosed'));
    const served = valueAt(readSettings(serversFile()), 'mcpServers', 'statewright');
    return [
      ...(closed ? [] : [setUpAgain('cursor', 'A hook is missing, or lets calls through when it fails')]),
      ...(served ? [] : [setUpAgain('cursor', 'The MCP server is missing')]),
    ];
  },

  async probe(command, cwd) {
    const hook = String(valueAt(hooksOn(hooksFile(), 'preToolUse').find(isOurs), 'command'));
    const payload = { conversation_id: PROBE_SESSION, workspace_roots: [cwd], hook_event_name: 'preToolUse' };
    return textOf(runHook(hook, { ...payload, tool_name: 'Shell', tool_input: { command } }).agent_message);
  },
};
