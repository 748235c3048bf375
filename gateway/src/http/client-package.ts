import { readdir, readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { createTarGzip, type TarFileInput } from 'nanotar';
import { VERSION } from '../version.ts';

const FILE_TIME = Date.UTC(2000, 0);

const MANIFEST = {
  name: 'statewright',
  version: VERSION,
  type: 'module',
  // npx runs the one that has the package's name.
  bin: {
    statewright: 'statewright.js',
    'statewright-hook': 'statewright-hook.cjs',
    'sw-agent': 'sw-agent.js',
  },
};

/** Dated alike, so that the same files give the same bytes and a lock file's checksum survives a restart. */
async function packFolder(folder: string, more: TarFileInput[] = []): Promise<Buffer> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const paths = entries
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  const files = await Promise.all(
    paths.sort().map(async (path) => ({
      name: `package/${relative(folder, path).replaceAll('\\', '/')}`,
      data: await readFile(path),
    })),
  );
  return Buffer.from(await createTarGzip([...files, ...more], { attrs: { mtime: FILE_TIME } }));
}

/** The built programs as an npm package, so that a teammate needs only Node and the gateway's address. */
export const packClient = (folder: string): Promise<Buffer> =>
  packFolder(folder, [{ name: 'package/package.json', data: JSON.stringify(MANIFEST) }]);

/** The build puts the SDK's whole package beside the programs. */
export const packSdk = (folder: string): Promise<Buffer> => packFolder(join(folder, 'sdk'));
