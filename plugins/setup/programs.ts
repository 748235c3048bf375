import { isObject, type JsonObject } from '@statewright/client';
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { IS_WINDOWS } from '../shared/program.ts';

export const PROGRAM_TIMEOUT_MS = 120_000;

export const listPathFolders = (): string[] => (process.env.PATH ?? '').split(delimiter).filter(Boolean);

export const isOnPath = (program: string): boolean =>
  listPathFolders().some((folder) =>
    (IS_WINDOWS ? ['.exe', '.cmd'] : ['']).some((ending) => existsSync(join(folder, program + ending))),
  );

export function requireProgram(program: string): void {
  if (!isOnPath(program))
    throw new Error(`"${program}" is not on your PATH. Install it, then run this again.`);
}

/** Runs a host's own command, and throws with its words if it fails. */
export function runProgram(program: string, ...args: string[]): string {
  requireProgram(program);
  const { status, stdout, stderr, error } = spawnSync(
    program,
    IS_WINDOWS ? args.map((arg) => `"${arg}"`) : args,
    {
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'pipe'],
      shell: IS_WINDOWS,
      timeout: PROGRAM_TIMEOUT_MS,
    },
  );
  if (status === 0) return stdout;
  throw new Error(`"${program} ${args.join(' ')}" failed: ${error?.message ?? (stderr + stdout).trim()}`);
}

/** Gives a payload to a hook's command line and reads its reply. */
export function runHook(command: string, payload: JsonObject): JsonObject {
  const { status, stdout, stderr, error } = spawnSync(command, {
    input: `${JSON.stringify(payload)}\n`,
    encoding: 'utf8',
    shell: true,
    timeout: PROGRAM_TIMEOUT_MS,
  });
  if (status !== 0) throw new Error(stderr.trim() || error?.message);
  const reply: unknown = JSON.parse(stdout || '{}');
  return isObject(reply) ? reply : {};
}
