// Finds a means of confining programs that works on this machine.
import { configFolder, errorMessage, realPath, stateFolder } from '@statewright/client';
import { spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { UsageError } from '../errors.ts';
import { LAUNCHERS, type SandboxKind } from './launchers.ts';
import { isInside, listReadablePaths, listSearchPath } from './policy.ts';
import type { SandboxSettings } from './settings.ts';

export interface Sandbox {
  kind: SandboxKind;
  /** All that a confined program gets of the runner's environment. */
  env: NodeJS.ProcessEnv;
  /**
   * The words that go before a program's, to run it with these folders and exactly this environment. Start them with
   * no environment: a variable such as LD_PRELOAD would take effect before the confinement does.
   */
  launch(writable: string[], env: NodeJS.ProcessEnv): string[];
}

export interface MissingSandbox {
  /** Why there is none, and what to install. */
  problem: string;
}

const PROGRAM_FOLDER = dirname(fileURLToPath(import.meta.url));
const LOCALE_VARIABLES = /^(LANG|LANGUAGE|LC_[A-Z]+|TZ)$/;
const PROBE_TIMEOUT_MS = 30_000;

const REMEDY =
  process.platform === 'darwin'
    ? 'Start the runner outside any other sandbox, or use Docker Compose.'
    : "Install bubblewrap, or use Perl and Linux 5.19 or newer with Landlock enabled. In a container only Landlock works, so update Docker Desktop or the host's kernel.";

function listPrivateFolders(scratch: string): string[] {
  const { XDG_DATA_HOME, STATEWRIGHT_DATA_DIR } = process.env;
  const data = STATEWRIGHT_DATA_DIR || join(XDG_DATA_HOME || join(homedir(), '.local/share'), 'statewright');
  return [homedir(), configFolder(), stateFolder(), data, scratch].map((folder) => realPath(folder));
}

function createSandbox(kind: SandboxKind, settings: SandboxSettings, privateFolders: string[]): Sandbox {
  const searchPath = [...listSearchPath(process.env.PATH), dirname(process.execPath)];
  const ownProgram = [PROGRAM_FOLDER, join(PROGRAM_FOLDER, '../package.json')];
  const readable = listReadablePaths(searchPath, [...ownProgram, ...settings.paths], privateFolders);
  // A program that is out of reach must not hide one of the same name that is not.
  const reachable = searchPath.filter((folder) => readable.some((path) => isInside(path, folder)));
  const passed = Object.entries(process.env).filter(
    ([name]) => LOCALE_VARIABLES.test(name) || settings.variables.includes(name),
  );
  return {
    kind,
    env: {
      ...Object.fromEntries(passed),
      PATH: [...new Set(reachable)].join(delimiter),
      // Git stops at settings that it sees and may not read.
      GIT_CONFIG_NOSYSTEM: '1',
    },
    launch: (writable, env) => [
      ...LAUNCHERS[kind]({ readable, writable, network: settings.network }),
      ...['/usr/bin/env', '-i'],
      ...Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`)),
    ],
  };
}

/** Throws unless Node really starts in it. A container or AppArmor may forbid what an installed program needs. */
function probe(sandbox: Sandbox): void {
  const [program = '', ...args] = [...sandbox.launch([], sandbox.env), process.execPath, '--version'];
  const options = { cwd: '/', env: {}, encoding: 'utf8', timeout: PROBE_TIMEOUT_MS } as const;
  const { status, stderr, error } = spawnSync(program, args, options);
  if (status !== 0) throw error ?? new Error(stderr.trim() || 'Node does not start in it.');
}

/** `workspace` is the one folder in which all runs work, if there is one. */
export function findSandbox(
  settings: SandboxSettings,
  scratch: string,
  workspace?: string,
): Sandbox | MissingSandbox {
  const privateFolders = listPrivateFolders(scratch);
  const exposed = [...privateFolders, PROGRAM_FOLDER].find((path) => workspace && isInside(workspace, path));
  if (exposed)
    throw new UsageError(
      `The working folder holds ${exposed}, which runs from the editor must not reach. Choose another --workdir.`,
    );
  const failures: string[] = [];
  for (const kind of settings.kinds) {
    try {
      const sandbox = createSandbox(kind, settings, privateFolders);
      probe(sandbox);
      return sandbox;
    } catch (error) {
      failures.push(`${kind}: ${errorMessage(error)}`);
    }
  }
  return {
    problem: `The runner cannot confine commands, so it runs none. ${REMEDY} (${failures.join(' ')})`,
  };
}
