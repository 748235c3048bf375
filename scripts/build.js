// Builds the workspaces named on the command line, or all of them, into dist/.
// A workspace lists its programs under "bundles" and the folders that ship beside them under "assets".
import { execSync } from 'node:child_process';
import { cp, mkdir, readFile, readdir, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { bundle } from './bundle.js';
import { BUILT, fingerprint, root } from './sources.js';

const dist = join(root, 'dist');
const manifest = async (folder) => JSON.parse(await readFile(join(root, folder, 'package.json'), 'utf8'));

/** Removes the files that this build did not write, such as old chunks or a renamed migration. */
async function removeStale(folder, started) {
  for (const file of await readdir(folder, { recursive: true, withFileTypes: true })) {
    const path = join(file.parentPath, file.name);
    if (file.isFile() && (await stat(path)).mtimeMs < started) await rm(path, { force: true });
  }
}

const named = process.argv.slice(2);
const sources = await fingerprint();
const workspaces = await Promise.all(
  (named.length > 0 ? named : (await manifest('.')).workspaces).map(async (name) => ({
    cwd: join(root, name),
    ...(await manifest(name)),
  })),
);

// The start is read from the disk's clock, which dates the files too.
await mkdir(dirname(BUILT), { recursive: true });
await writeFile(BUILT, '');
const { mtimeMs: started } = await stat(BUILT);

for (const { cwd, bundles = {}, assets = {} } of workspaces) {
  for (const [name, entry] of Object.entries(bundles)) {
    await bundle(name, join(cwd, entry), { outdir: dist, buildId: sources.slice(0, 8) });
  }
  for (const [name, from] of Object.entries(assets)) {
    await cp(join(cwd, from), join(dist, name), { recursive: true });
    if ((await stat(join(dist, name))).isDirectory()) await removeStale(join(dist, name), started);
  }
}
// A workspace's own script may pack what the others have bundled, so old chunks go first.
if (named.length === 0) await removeStale(dist, started);
for (const { cwd, scripts } of workspaces)
  if (scripts?.build) execSync('npm run --silent build', { cwd, stdio: 'inherit' });
if (named.length === 0) await writeFile(BUILT, sources);
