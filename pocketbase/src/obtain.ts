import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { constants } from 'node:fs';
import { access, mkdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { ASSETS } from './assets.ts';
import { EXECUTABLE, PLATFORM, downloadRelease } from './release.ts';

export const POCKETBASE_VERSION = '0.40.4';
const OLDEST_USABLE = '0.40.0';
const MODULE = 'github.com/pocketbase/pocketbase';
const RELEASES = `https://${MODULE}/releases/download`;

const runProgram = promisify(execFile);

export interface ObtainOptions {
  env?: NodeJS.ProcessEnv;
  /** Where releases are downloaded from. */
  releases?: string;
  /** Told before a slow step. */
  report?: (message: string) => void;
}

/** The path of a PocketBase program: the user's own, a cached one, or one that is built or downloaded now. */
export async function obtainPocketBase(options: ObtainOptions = {}): Promise<string> {
  const { env = process.env, releases = RELEASES, report } = options;
  if (env.POCKETBASE_BIN) {
    if (await isProgram(env.POCKETBASE_BIN)) return resolve(env.POCKETBASE_BIN);
    throw new Error(`POCKETBASE_BIN is ${env.POCKETBASE_BIN}, which is not a program. Correct or unset it.`);
  }

  const installed = await findOnPath(EXECUTABLE, env);
  if (installed && (await isRecent(installed))) return installed;

  const cache = env.XDG_CACHE_HOME || join(homedir(), '.cache');
  const cached = join(cache, 'statewright', `pocketbase_${POCKETBASE_VERSION}_${PLATFORM}`, EXECUTABLE);
  if (await isProgram(cached)) return cached;

  const sources = {
    'Building it with Go': async (file: string) => {
      const go = await findOnPath(process.platform === 'win32' ? 'go.exe' : 'go', env);
      if (!go) throw new Error('Go is not installed');
      report?.(`Building PocketBase ${POCKETBASE_VERSION}. This happens once and can take a few minutes.`);
      await buildWithGo(go, file, env);
    },
    'Downloading it': async (file: string) => {
      report?.(`Downloading PocketBase ${POCKETBASE_VERSION}. This happens once.`);
      await writeFile(file, await downloadRelease(releases, POCKETBASE_VERSION), { mode: 0o755 });
    },
  };
  const failures: string[] = [];
  await mkdir(dirname(cached), { recursive: true });
  for (const [source, produce] of Object.entries(sources)) {
    // Renamed into place, so that processes which do this at once never see half a program.
    const partial = `${cached}.${randomUUID()}`;
    try {
      await produce(partial);
      await rename(partial, cached);
      return cached;
    } catch (error) {
      await rm(partial, { force: true });
      failures.push(`  ${source} failed: ${(error as Error).message.trim().split('\n').at(-1)}`);
    }
  }
  throw new Error(
    [
      `PocketBase ${POCKETBASE_VERSION} is needed and could not be obtained.`,
      ...failures,
      'Install Go (https://go.dev/dl), or download PocketBase (https://pocketbase.io/docs) and set POCKETBASE_BIN to it.',
    ].join('\n'),
  );
}

async function buildWithGo(go: string, output: string, env: NodeJS.ProcessEnv): Promise<void> {
  const flags = `-s -w -X ${MODULE}.Version=${POCKETBASE_VERSION}`;
  await runProgram(
    go,
    ['build', '-buildvcs=false', '-ldflags', flags, '-o', output, `${MODULE}/examples/base`],
    {
      cwd: ASSETS,
      // An older Go fetches the toolchain that go.mod asks for.
      env: { ...env, CGO_ENABLED: '0', GOTOOLCHAIN: 'auto', GOWORK: 'off' },
    },
  );
}

async function isProgram(path: string): Promise<boolean> {
  try {
    await access(path, constants.X_OK);
    return (await stat(path)).isFile();
  } catch {
    return false;
  }
}

async function findOnPath(name: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  for (const folder of (env.PATH ?? '').split(delimiter).filter(Boolean))
    if (await isProgram(join(folder, name))) return resolve(folder, name);
  return undefined;
}

/** A PocketBase that was installed for another project may be too old for our migrations. */
async function isRecent(program: string): Promise<boolean> {
  const { stdout } = await runProgram(program, ['--version']).catch(() => ({ stdout: '' }));
  const version = /\d+\.\d+\.\d+/.exec(stdout)?.[0];
  if (!version) return stdout.includes('(untracked)');
  return version.localeCompare(OLDEST_USABLE, 'en', { numeric: true }) >= 0;
}
