import { once } from 'node:events';
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { createServer, type AddressInfo } from 'node:net';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isFolderLocked, lockFolder } from './lock.ts';
import { obtainPocketBase } from './obtain.ts';
import { launchPocketBase, type LaunchSettings, type PocketBaseProcess } from './server.ts';

/** The account that hooks/superuser.pb.js keeps. */
export const SUPERUSER_EMAIL = 'gateway@statewright.invalid';
const RETRY_MS = 2_000;
const PASSWORD_FILE = 'pocketbase-password';
const URL_FILE = 'pocketbase.url';

export interface PocketBaseOptions {
  dataDir: string;
  /** A free one by default. */
  port?: number;
  /** Start it again, at the same address, whenever it dies. */
  restart?: boolean;
  /** Told of slow steps and restarts. */
  report?: (message: string) => void;
}

export interface RunningPocketBase {
  url: string;
  email: string;
  password: string;
  readonly pid: number;
  stop(): Promise<void>;
}

export async function findFreePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/** The PocketBase that another process is running on this folder, if there is one. */
export async function findRunningPocketBase(
  dataDir: string,
): Promise<Pick<RunningPocketBase, 'url' | 'email' | 'password'> | undefined> {
  if (!(await isFolderLocked(dataDir))) return undefined;
  const read = async (name: string) => (await readFile(join(dataDir, name), 'utf8')).trim();
  return { url: await read(URL_FILE), email: SUPERUSER_EMAIL, password: await read(PASSWORD_FILE) };
}

/** Runs a migrated PocketBase on loopback, which ends with this process at the latest. */
export async function startPocketBase(options: PocketBaseOptions): Promise<RunningPocketBase> {
  const dataDir = resolve(options.dataDir);
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  const unlock = await lockFolder(dataDir);
  const pidFile = join(dataDir, 'pocketbase.pid');
  let settings: LaunchSettings;
  let server: PocketBaseProcess;

  async function start(): Promise<void> {
    server = await launchPocketBase(settings);
    // The store must start even if the disk is too full for these.
    await Promise.allSettled([
      writeFile(pidFile, `${server.pid}\n`),
      writeFile(join(dataDir, URL_FILE), `http://127.0.0.1:${settings.port}\n`),
    ]);
  }

  try {
    settings = {
      program: await obtainPocketBase({ report: options.report }),
      folder: join(dataDir, 'pb_data'),
      passwordFile: join(dataDir, PASSWORD_FILE),
      port: options.port ?? (await findFreePort()),
    };
    await mkdir(settings.folder, { recursive: true, mode: 0o700 });
    await start();
  } catch (error) {
    await unlock();
    throw error;
  }

  let stopping = false;
  let restarting = Promise.resolve();
  async function supervise(): Promise<void> {
    for (let how = await server.ended; !stopping; how = await server.ended) {
      options.report?.(`PocketBase stopped (${how}). Starting it again.`);
      await (restarting = start().catch(async (error: Error) => {
        options.report?.(error.message);
        await sleep(RETRY_MS);
      }));
    }
  }
  if (options.restart) void supervise();

  return {
    url: `http://127.0.0.1:${settings.port}`,
    email: SUPERUSER_EMAIL,
    password: (await readFile(settings.passwordFile, 'utf8')).trim(),
    get pid() {
      return server.pid;
    },
    async stop() {
      if (stopping) return;
      stopping = true;
      await restarting;
      await server.stop();
      await rm(pidFile, { force: true });
      await unlock();
    },
  };
}
