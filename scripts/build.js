// Builds the workspaces named on the command line, or all of them, into dist/.
// A workspace lists its programs under "bundles" and the folders that ship beside them under "assets".
import { execSync } from 'node:child_process';
import { cp, mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');
const manifest = async (folder) => JSON.parse(await readFile(join(root, folder, 'package.json'), 'utf8'));

const withRequire = `import { createRequire as createBundleRequire } from 'node:module';
const require = createBundleRequire(import.meta.url);`;

async function bundle(name, entry) {
  const commonJs = name.endsWith('.cjs');
  const stem = name.replace(/\.\w+$/, '');
  const { outputFiles } = await build({
    entryPoints: { [stem]: entry },
    outdir: dist,
    outExtension: { '.js': name.slice(stem.length) },
    chunkNames: `${basename(stem)}-[hash]`,
    bundle: true,
    splitting: name.endsWith('.js'),
    platform: 'node',
    target: 'node20.19',
    format: commonJs ? 'cjs' : 'esm',
    banner: commonJs ? {} : { js: withRequire },
    conditions: ['@statewright/source'],
    mainFields: ['module', 'main'],
    external: ['react-devtools-core'],
    define: { 'process.env.NODE_ENV': '"production"' },
    jsx: 'automatic',
    write: false,
  });
  // Renamed into place, since a host may start the hook at any moment.
  for (const { path, contents } of outputFiles.toReversed()) {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(`${path}.${process.pid}`, contents, { mode: 0o755 });
    await rename(`${path}.${process.pid}`, path);
  }
}

const named = process.argv.slice(2);
for (const workspace of named.length > 0 ? named : (await manifest('.')).workspaces) {
  const { bundles = {}, assets = {}, scripts = {} } = await manifest(workspace);
  const cwd = join(root, workspace);
  for (const [name, entry] of Object.entries(bundles)) await bundle(name, join(cwd, entry));
  for (const [name, from] of Object.entries(assets))
    await cp(join(cwd, from), join(dist, name), { recursive: true });
  if (scripts.build) execSync('npm run --silent build', { cwd, stdio: 'inherit' });
}
