// Builds the package in dist/, and copies it to where the gateway serves it from.
import { cp, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import ts from 'typescript';
import { bundle } from '../scripts/bundle.js';
import { fingerprint, root } from '../scripts/sources.js';

const ENTRIES = ['index', 'adapters/ai', 'adapters/claude'];

const inPackage = (...path) => join(root, 'sdk', ...path);
const served = join(root, 'dist', 'sdk');

const keepFrameworksOut = {
  name: 'keep-frameworks-out',
  resolveId: (id) => (/^(ai|@anthropic-ai\/.*)$/.test(id) ? false : null),
};

/** Each of these files declares its types in full, and takes none from another workspace. */
async function writeDeclarations(name) {
  const fileName = inPackage('src', `${name}.ts`);
  const { outputText, diagnostics } = ts.transpileDeclaration(await readFile(fileName, 'utf8'), { fileName });
  for (const { messageText } of diagnostics) throw new Error(`${fileName}: ${messageText}`);
  await writeFile(inPackage('dist', `${name}.d.mts`), outputText.replaceAll("/types.ts'", "/types.mjs'"));
}

const options = {
  outdir: inPackage('dist'),
  buildId: (await fingerprint()).slice(0, 8),
  plugins: [keepFrameworksOut],
};
for (const folder of [options.outdir, served]) await rm(folder, { recursive: true, force: true });
for (const name of ENTRIES) await bundle(`${name}.mjs`, inPackage('src', `${name}.ts`), options);
for (const name of [...ENTRIES, 'types']) await writeDeclarations(name);
for (const part of ['package.json', 'dist', 'examples'])
  await cp(inPackage(part), join(served, part), { recursive: true });
