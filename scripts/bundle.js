import { mkdir, rename, writeFile } from 'node:fs/promises';
import { basename, dirname, extname, join } from 'node:path';
import { build } from 'rolldown';

/** plugins/compiled-code.ts loads these files. Decoding them from UTF-8 and wrapping them there would copy them twice. */
const LOADED_BY_HOOK = 'statewright-hook-commands.cjs';
const WRAPPED = { charset: 'ascii', postBanner: '(function (exports, require) {', postFooter: '})' };

/**
 * Bundles one program into `outdir`. `buildId` tells one build of the client from another.
 * A `.mjs` program is one file. Any other keeps what it imports lazily in files of their own.
 */
export async function bundle(name, entry, { outdir, buildId, plugins = [] }) {
  const extension = extname(name);
  const commonJs = extension === '.cjs';
  const { output } = await build({
    input: entry,
    platform: 'node',
    // The hook installs no host, and the installers would bring jsonc-parser's formatter into its start.
    external: commonJs ? ['./setup.ts'] : ['react-devtools-core'],
    resolve: { conditionNames: ['@statewright/source', 'node', 'default'], mainFields: ['module', 'main'] },
    transform: {
      target: 'node20.19',
      define: {
        'process.env.NODE_ENV': '"production"',
        'process.env.STATEWRIGHT_BUILD': `"${buildId}"`,
      },
    },
    // That formatter fills a table as it loads, which costs a garbage collection.
    treeshake: { moduleSideEffects: [{ test: /node_modules.jsonc-parser.|^node:/, sideEffects: false }] },
    checks: { ineffectiveDynamicImport: false, pluginTimings: false },
    plugins,
    preserveEntrySignatures: 'allow-extension',
    write: false,
    output: {
      format: commonJs ? 'cjs' : 'esm',
      entryFileNames: name,
      chunkFileNames: `${basename(name, extension)}.[name].[hash]${extension}`,
      // All that the hook needs at its start stays in one file, since each further file costs time.
      codeSplitting:
        extension !== '.mjs' && (commonJs ? { groups: [{ name: 'start', tags: ['$initial'] }] } : true),
      strict: commonJs,
      // Node keeps a program's whole text in memory.
      comments: { legal: true, annotation: false, jsdoc: false },
      // The hook is read anew on every tool call.
      minify: commonJs || 'dce-only',
      ...(name === LOADED_BY_HOOK && WRAPPED),
    },
  });
  // Renamed into place, the entry last, since a host may start the hook at any moment.
  for (const { fileName, code } of output.toReversed()) {
    const path = join(outdir, fileName);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(`${path}.${process.pid}`, code, { mode: 0o755 });
    await rename(`${path}.${process.pid}`, path);
  }
}
