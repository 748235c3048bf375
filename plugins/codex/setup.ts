import { HOST_TIMEOUT_SECONDS, readText, stateFolder, writeText } from '@statewright/client';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { faultMendedBySetup, type SetupFault, type Installer } from '../setup/installer.ts';
import { probeHook } from '../setup/probe.ts';
import { isOnPath } from '../setup/programs.ts';
import { listHooks, isOurEntry, removeHook, setHook, readPath } from '../setup/settings.ts';
import { hookCommand, mcpServerEntry } from '../shared/program.ts';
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

/** Codex gives an MCP server only the variables that are named. */
const PASSED_ON = [
  'STATEWRIGHT_GATEWAY_URL',
  'STATEWRIGHT_API_KEY',
  'STATEWRIGHT_HOOK_TIMEOUT_MS',
  'XDG_CONFIG_HOME',
  'XDG_STATE_HOME',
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
const isOurHook = ({ command }: ListedHook): boolean => command === hookCommand('codex');
const isTrusted = ({ trustStatus }: ListedHook): boolean =>
  trustStatus === 'trusted' || trustStatus === 'managed';

export const installer: Installer = {
  isPresent: () => isOnPath('codex'),
  isInstalled: () => isOurEntry(readText(hooksFile())),

  install() {
    mkdirSync(codexPath('.'), { recursive: true });
    return withAppServer(codexPath('.'), async (server) => {
      const earlier = readTerminalSetting(await server.config()) ?? null;
      for (const event of EVENTS) {
        const hook = { type: 'command', command: hookCommand('codex'), timeout: HOST_TIMEOUT_SECONDS };
        setHook(hooksFile(), event, {
          hooks: [event === 'PreToolUse' ? { ...hook, onFailure: 'block' } : hook],
        });
      }
      if (earlier !== false) writeText(savedTerminalFile(), JSON.stringify(earlier));
      await server.write({
        [TERMINAL]: false,
        'mcp_servers.statewright': {
          ...mcpServerEntry(),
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
        readTerminalSetting(config) !== false &&
          'The agent can type into a running shell, which no hook sees',
      ];
      return problems.flatMap((what): SetupFault[] => (what ? [faultMendedBySetup('codex', what)] : []));
    }),

  async probe(command, cwd) {
    const [hook] = readPath(listHooks(hooksFile(), 'PreToolUse').find(isOurEntry), 'hooks') as unknown[];
    return probeHook(String(readPath(hook, 'command')), command, cwd);
  },
};
