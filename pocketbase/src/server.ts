import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ASSETS } from './assets.ts';

const START_TIMEOUT_MS = 120_000;
const STOP_TIMEOUT_MS = 5_000;
const POLL_MS = 25;
const KEPT_OUTPUT = 2_000;

/** Kills the process that it is given once its stdin closes, which happens however its parent ends. */
const WATCHDOG_SCRIPT = `process.stdin.resume().on('close', () => process.kill(Number(process.argv[1]), 'SIGKILL'))`;

export interface LaunchSettings {
  program: string;
  folder: string;
  passwordFile: string;
  port: number;
}

export interface PocketBaseProcess {
  pid: number;
  /** Resolves with how it ended. */
  ended: Promise<string>;
  stop(): Promise<void>;
}

/** Starts one PocketBase process and waits until it has migrated and answers. */
export async function launchPocketBase({
  program,
  folder,
  passwordFile,
  port,
}: LaunchSettings): Promise<PocketBaseProcess> {
  const args = [
    'serve',
    `--http=127.0.0.1:${port}`,
    `--dir=${folder}`,
    `--migrationsDir=${join(ASSETS, 'migrations')}`,
    `--hooksDir=${join(ASSETS, 'hooks')}`,
    `--publicDir=${join(ASSETS, 'none')}`,
    '--hooksPool=1',
    '--hooksWatch=false',
    '--automigrate=false',
    '--dev=false',
  ];
  // Detached, so that Ctrl-C reaches only the parent, which finishes its writes before it stops the store.
  const detached = { detached: true, windowsHide: true };
  const child = spawn(program, args, {
    ...detached,
    stdio: ['ignore', 'pipe', 'pipe'],
    env: { ...process.env, POCKETBASE_PASSWORD_FILE: passwordFile },
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (text: string) => (output = (output + text).slice(-KEPT_OUTPUT)));

  let running = true;
  const ended = new Promise<string>((resolve) => {
    child.on('error', (error) => resolve(error.message));
    child.on('close', (code, signal) => resolve(signal ?? `exit status ${code}`));
  }).finally(() => (running = false));
  const { pid } = child;
  if (pid === undefined) throw new Error(`${program} could not be run: ${await ended}`);

  const watchdog = spawn(process.execPath, ['-e', WATCHDOG_SCRIPT, String(pid)], {
    ...detached,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  child.on('exit', () => watchdog.kill('SIGKILL'));

  async function stop(): Promise<void> {
    child.kill('SIGTERM');
    const timer = setTimeout(() => child.kill('SIGKILL'), STOP_TIMEOUT_MS);
    await ended;
    clearTimeout(timer);
  }

  const deadline = Date.now() + START_TIMEOUT_MS;
  while (running && Date.now() < deadline) {
    if (await isHealthy(port)) return { pid, ended, stop };
    await sleep(POLL_MS);
  }
  const how = running ? `no answer in ${START_TIMEOUT_MS / 1000} s` : await ended;
  await stop();
  throw new Error(`PocketBase did not start (${how}).\n${output}`.trim());
}

async function isHealthy(port: number): Promise<boolean> {
  try {
    const response = await fetch(`http://127.0.0.1:${port}/api/health`, {
      signal: AbortSignal.timeout(5_000),
    });
    await response.arrayBuffer();
    return response.ok;
  } catch {
    return false;
  }
}
