import { createHash } from 'node:crypto';
import { unzipSync } from 'fflate';

const DOWNLOAD_TIMEOUT_MS = 300_000;
const GO_NAMES: Record<string, string> = { win32: 'windows', x64: 'amd64', arm: 'armv7', ppc64: 'ppc64le' };

export const EXECUTABLE = process.platform === 'win32' ? 'pocketbase.exe' : 'pocketbase';
export const PLATFORM = [process.platform, process.arch].map((name) => GO_NAMES[name] ?? name).join('_');

async function download(url: string): Promise<Buffer> {
  const response = await fetch(url, { signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) }).catch((cause) => {
    throw new Error(`${url} cannot be reached`, { cause });
  });
  if (!response.ok) throw new Error(`${url} answered ${response.status}`);
  return Buffer.from(await response.arrayBuffer());
}

/** The program from a release's archive for this machine, which must match the release's checksum. */
export async function downloadRelease(releases: string, version: string): Promise<Uint8Array> {
  const name = `pocketbase_${version}_${PLATFORM}.zip`;
  const checksums = String(await download(`${releases}/v${version}/checksums.txt`));
  const expected = checksums
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .find(([, file]) => file === name)?.[0];
  if (!expected) throw new Error(`the release has no ${name}`);

  const archive = await download(`${releases}/v${version}/${name}`);
  if (createHash('sha256').update(archive).digest('hex') !== expected)
    throw new Error(`${name} does not match its checksum`);

  const program = unzipSync(archive)[EXECUTABLE];
  if (!program) throw new Error(`${name} holds no ${EXECUTABLE}`);
  return program;
}
