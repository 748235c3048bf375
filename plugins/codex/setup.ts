import { HOST_TIMEOUT_SECONDS, readText, stateFolder, writeText } from '@statewright/client';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setUpAgain, type Fault, type Installer } from '../setup/installer.ts';
import { probeHook } from '../setup/probe.ts';
import { isOnPath } from '../setup/programs.ts';
import { hooksOn, isOurs, removeHook, setHook, valueAt } from '../setup/settings.ts';
import { hookCommand, mcpServer } from '../shared/program.ts';
import { withAppServer, type ListedHook } from './app-server.ts';
import { codexFolder } from './places.ts';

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

const hooksFile = (): string => codexFolder('hooks.json');
/** What the person had set `TERMINAL` to, to give back on removal. */
const earlierFile = (): string => join(stateFolder(), 'codex-terminal.json');
const terminalOf = (config: unknown): unknown => valueAt(config, ...TERMINAL.split('.'));

const stateOf = ({ key }: ListedHook): string => `hooks.state.${JSON.stringify(key)}`;
const trusting = (hooks: ListedHook[]): Record<string, unknown> =>
  Object.fromEntries(hooks.map((hook) => [stateOf(hook), { trusted_hash: hook.currentHash }]));
const isOurHook = ({ command }: ListedHook): boolean => command === hookCommand('codex');
const isTrusted = ({ trustStatus }: ListedHook): boolean =>
  trustStatus === 'trusted' || trustStatus === 'managed';

export const codex: Installer = {
  name: 'codex',
  title: 'Codex',
  found: () => isOnPath('codex'),
  installed: () => isOurs(readText(hooksFile())),

  install() {
    mkdirSync(codexFolder(), { recursive: true });
    return withAppServer(codexFolder(), async (server) => {
      const earlier = terminalOf(await server.config()) ?? null;
      for (const event of EVENTS) {
        const hook = { type: 'command', command: hookCommand('codex'), timeout: HOST_TIMEOUT_SECONDS };
        setHook(hooksFile(), event, {
          hooks: [event === 'PreToolUse' ? { ...hook, onFailure: 'block' } : hook],
        });
      }
      if (earlier !== false) writeText(earlierFile(), JSON.stringify(earlier));
      await server.write({
        [TERMINAL]: false,
        'mcp_servers.statewright': { ...mcpServer(), env_vars: PASSED_ON, omit_tools_from: ['deferred'] },
        ...trusting((await server.hooks()).filter(isOurHook)),
      });
      return [
        `Its hooks are marked as trusted, and ${TERMINAL} is off: no hook sees what is typed into a running shell.`,
      ];
    });
  },

  async remove() {
    const removeHooks = (): void => EVENTS.forEach((event) => removeHook(hooksFile(), event));
    if (!isOnPath('codex')) return removeHooks();
    await withAppServer(codexFolder(), async (server) => {
      const before = await server.hooks();
      removeHooks();
      // Trust is stored by position, so it must follow the person's hooks that move up.
      const moved = (await server.hooks()).filter(
        (hook) =>
          !isTrusted(hook) &&
          before.some((old) => old.currentHash === hook.currentHash && old.enabled && isTrusted(old)),
      );
      const earlier = readText(earlierFile());
      await server.write({
        ...Object.fromEntries(before.filter(isOurHook).map((hook) => [stateOf(hook), null])),
        ...trusting(moved),
        ...(earlier && { [TERMINAL]: JSON.parse(earlier) as unknown }),
        'mcp_servers.statewright': null,
      });
    });
    rmSync(earlierFile(), { force: true });
  },

  faults: (root) =>
    withAppServer(root, async (server) => {
      const config = await server.config();
      const hooks = (await server.hooks()).filter(isOurHook);
      if (valueAt(config, 'features', 'hooks') === false) {
        return [{ what: 'Hooks are switched off', remedy: 'Run "codex features enable hooks".' }];
      }
      const problems = [
        hooks.length < EVENTS.length && 'Some of the hooks are missing',
        !hooks.every((hook) => hook.enabled && isTrusted(hook)) &&
          'The hooks are not trusted, so Codex skips them',
        !valueAt(config, 'mcp_servers', 'statewright') && 'The MCP server is missing',
        terminalOf(config) !== false && 'The agent can type into a running shell, which no hook sees',
      ];
      return problems.flatMap((what): Fault[] => (what ? [setUpAgain('codex', what)] : []));
    }),

  async probe(command, cwd) {
    const [hook] = valueAt(hooksOn(hooksFile(), 'PreToolUse').find(isOurs), 'hooks') as unknown[];
    return probeHook(String(valueAt(hook, 'command')), command, cwd);
  },
};
