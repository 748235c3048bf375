// Finds a means of confining programs that works on this machine.
import { configFolder, errorMessage, realPath, stateFolder } from '@statewright/client';
import { isInside } from '@statewright/engine/targets';
import { spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { UsageError } from '../errors.ts';
import { LAUNCHERS, type SandboxKind } from './launchers.ts';
import { listReadablePaths, listSearchPath } from './policy.ts';
import type { SandboxSettings } from './settings.ts';

/** How to start a program in the sandbox: `launcher` goes before its words, and `env` is the launcher's environment. */
export interface Launch {
  launcher: string[];
  env: NodeJS.ProcessEnv;
}

export interface Sandbox {
  kind: SandboxKind;
  /** All that a confined program gets of the runner's environment. */
  env: NodeJS.ProcessEnv;
  /** For a program that may write these folders, and gets exactly this environment. */
  launch(writable: string[], env: NodeJS.ProcessEnv): Launch;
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

/**
 * Carries variables past the launcher under other names. Under its own name, one such as LD_PRELOAD would take effect
 * before the confinement does, and as an argument its value would show in the process list.
 */
function addEnvironment(launcher: string[], env: NodeJS.ProcessEnv): Launch {
  const carried = Object.entries(env)
    .filter(([, value]) => value !== undefined)
    .map(([name, value], index) => [`VARIABLE_${index}`, `${name}=${value}`] as const);
  const unpack = `exec /usr/bin/env -i ${carried.map(([name]) => `"$${name}"`).join(' ')} "$@"`;
  return { launcher: [...launcher, '/bin/sh', '-c', unpack, 'sh'], env: Object.fromEntries(carried) };
}

function createSandbox(kind: SandboxKind, settings: SandboxSettings, privateFolders: string[]): Sandbox {
  const searchPath = [...listSearchPath(process.env.PATH), dirname(process.execPath)];
  const ownProgram = [PROGRAM_FOLDER, join(PROGRAM_FOLDER, '../package.json')];
  const readable = listReadablePaths(searchPath, [...ownProgram, ...settings.paths], privateFolders);
  // A program that is out of reach must not hide one of the same name that is not.
  const reachable = searchPath.filter((folder) => isInside(readable, folder));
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
    launch: (writable, env) =>
      addEnvironment(LAUNCHERS[kind]({ readable, writable, network: settings.network }), env),
  };
}

/** Throws unless Node really starts in it. A container or AppArmor may forbid what an installed program needs. */
function probe(sandbox: Sandbox): void {
  const { launcher, env } = sandbox.launch([], sandbox.env);
  const [program, ...args] = [...launcher, process.execPath, '--version'];
  const options = { cwd: '/', env, encoding: 'utf8', timeout: PROBE_TIMEOUT_MS } as const;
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
  const exposed = [...privateFolders, PROGRAM_FOLDER].find(
    (path) => workspace && isInside([workspace], path),
  );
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
