import { HOST_TIMEOUT_SECONDS, readText, stateFolder, writeText } from '@statewright/client';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { buildBridgeHook, usesBridgeHooks } from '../setup/bridge-hooks.ts';
import { faultMendedBySetup, type SetupFault, type Installer } from '../setup/installer.ts';
import { probeHook } from '../setup/probe.ts';
import { isOnPath } from '../setup/programs.ts';
import { listHooks, isOurEntry, removeHook, setHook, readPath } from '../setup/settings.ts';
import { HOOK_TOOL, hookCommand, mcpServerEntry } from '../shared/program.ts';
import { withAppServer, type ListedHook } from './app-server.ts';
import { codexPath } from './places.ts';

const EVENTS = [
  'SessionStart',
  'SubagentStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PermissionRequest',
  'PostToolUse',
  'Stop',
];

/** The events of every tool call, with the fields that each needs. Codex fails a hook that names a field it lacks. */
const BRIDGE_EVENTS: Record<string, string[]> = {
  PreToolUse: ['tool_use_id', 'tool_input'],
  PermissionRequest: [],
  PostToolUse: ['tool_use_id', 'tool_input', 'tool_response'],
};

/** Codex gives an MCP server only the variables that are named. */
const PASSED_ON = [
  'STATEWRIGHT_GATEWAY_URL',
  'STATEWRIGHT_API_KEY',
  'STATEWRIGHT_HOOK_TIMEOUT_MS',
  'XDG_CONFIG_HOME',
  'XDG_STATE_HOME',
  'CODEX_HOME',
  'NODE_EXTRA_CA_CERTS',
];

/** With it on, the agent can type into a running shell, which no hook sees. */
const TERMINAL = 'features.unified_exec_tty';

const hooksFile = (): string => codexPath('hooks.json');
/** What the person had set `TERMINAL` to, to give back on removal. */
const savedTerminalFile = (): string => join(stateFolder(), 'codex-terminal.json');
const readTerminalSetting = (config: unknown): unknown => readPath(config, ...TERMINAL.split('.'));

const hookStateKey = ({ key }: ListedHook): string => `hooks.state.${JSON.stringify(key)}`;
const buildTrustSettings = (hooks: ListedHook[]): Record<string, unknown> =>
  Object.fromEntries(hooks.map((hook) => [hookStateKey(hook), { trusted_hash: hook.currentHash }]));
const isOurHook = ({ command, tool }: ListedHook): boolean =>
  command === hookCommand('codex') || tool === HOOK_TOOL;
const isTrusted = ({ trustStatus }: ListedHook): boolean =>
  trustStatus === 'trusted' || trustStatus === 'managed';

export const installer: Installer = {
  isPresent: () => isOnPath('codex'),
  isInstalled: () => isOurEntry(readText(hooksFile())),

  install(options) {
    mkdirSync(codexPath('.'), { recursive: true });
    return withAppServer(codexPath('.'), async (server) => {
      const earlier = readTerminalSetting(await server.config()) ?? null;
      for (const event of EVENTS) {
        const fields = usesBridgeHooks(options) && BRIDGE_EVENTS[event];
        const hook = fields
          ? buildBridgeHook('statewright', fields)
          : { type: 'command', command: hookCommand('codex'), timeout: HOST_TIMEOUT_SECONDS };
        setHook(hooksFile(), event, {
          hooks: [event === 'PreToolUse' ? { ...hook, onFailure: 'block' } : hook],
        });
      }
      if (earlier !== false) writeText(savedTerminalFile(), JSON.stringify(earlier));
      await server.write({
        [TERMINAL]: false,
        'mcp_servers.statewright': {
          ...mcpServerEntry('codex'),
          // Otherwise Codex may ask the model before the server is up, and offer it none of the workflow tools.
          required: true,
          startup_timeout_sec: 60,
          env_vars: PASSED_ON,
          omit_tools_from: ['deferred'],
        },
        ...buildTrustSettings((await server.hooks()).filter(isOurHook)),
      });
      return [
        `Its hooks are marked as trusted, and ${TERMINAL} is off: no hook sees what is typed into a running shell.`,
      ];
    });
  },

  async remove() {
    const removeHooks = (): void => EVENTS.forEach((event) => removeHook(hooksFile(), event));
    if (!isOnPath('codex')) return removeHooks();
    await withAppServer(codexPath('.'), async (server) => {
      const before = await server.hooks();
      removeHooks();
      // Trust is stored by position, so it must follow the person's hooks that move up.
      const moved = (await server.hooks()).filter(
        (hook) =>
          !isTrusted(hook) &&
          before.some((old) => old.currentHash === hook.currentHash && old.enabled && isTrusted(old)),
      );
      const earlier = readText(savedTerminalFile());
      await server.write({
        ...Object.fromEntries(before.filter(isOurHook).map((hook) => [hookStateKey(hook), null])),
        ...buildTrustSettings(moved),
        ...(earlier && { [TERMINAL]: JSON.parse(earlier) as unknown }),
        'mcp_servers.statewright': null,
      });
    });
    rmSync(savedTerminalFile(), { force: true });
  },

  findFaults: (root) =>
    withAppServer(root, async (server) => {
      const config = await server.config();
      const hooks = (await server.hooks()).filter(isOurHook);
      if (readPath(config, 'features', 'hooks') === false) {
        return [{ what: 'Hooks are switched off', remedy: 'Run "codex features enable hooks".' }];
      }
      const problems = [
        hooks.length < EVENTS.length && 'Some of the hooks are missing',
        !hooks.every((hook) => hook.enabled && isTrusted(hook)) &&
          'The hooks are not trusted, so Codex skips them',
        !readPath(config, 'mcp_servers', 'statewright') && 'The MCP server is missing',
        readPath(config, 'mcp_servers', 'statewright', 'enabled') === false &&
          'The MCP server is switched off',
        readTerminalSetting(config) !== false &&
          'The agent can type into a running shell, which no hook sees',
      ];
      return problems.flatMap((what): SetupFault[] => (what ? [faultMendedBySetup('codex', what)] : []));
    }),

  probe: async (command, cwd) =>
    probeHook('codex', listHooks(hooksFile(), 'PreToolUse').find(isOurEntry), command, cwd),
};
