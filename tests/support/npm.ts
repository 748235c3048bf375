import { execFile } from 'node:child_process';
import { readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** Without what `npm run` adds to the environment, which would point it back at this checkout. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(NODE_ENV|npm_(config_(local_)?prefix|package_.*))$/.test(name),
  ),
);
export const npm = (cwd, ...args) => promisify(execFile)('npm', args, { cwd, env, maxBuffer: Infinity });

/** Packs a package into an empty folder and returns the tarball. */
export async function packPackage(source, folder) {
  await npm(source, 'pack', '--pack-destination', folder);
  return join(folder, (await readdir(folder))[0]);
}

/** Makes the folder a project of its own that depends on this. */
export async function installDependency(dependency, folder) {
  await writeFile(join(folder, 'package.json'), '{"private": true, "type": "module"}');
  await npm(folder, 'install', '--prefer-offline', '--no-audit', '--no-fund', dependency);
}
