import { readdir, readFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { createTarGzip } from 'nanotar';
import { VERSION } from '../version.ts';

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

/** The built programs as an npm package, so that a teammate needs only Node and the gateway's address. */
export async function packClient(folder: string): Promise<Buffer> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const paths = entries
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  const files = await Promise.all(
    paths.map(async (path) => ({
      name: `package/${relative(folder, path).replaceAll('\\', '/')}`,
      data: await readFile(path),
    })),
  );
  return Buffer.from(
    await createTarGzip([...files, { name: 'package/package.json', data: JSON.stringify(MANIFEST) }]),
  );
}
