import { mkdir, rename, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { build } from 'esbuild';

const withRequire = `import { createRequire as createBundleRequire } from 'node:module';
const require = createBundleRequire(import.meta.url);`;

// jsonc-parser fills a table for its formatter as it loads, which costs the hook a garbage collection.
const dropUnusedTable = {
  name: 'drop-unused-table',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\.\/string-intern(\.js)?$/ }, ({ resolveDir }) => ({
      path: join(resolveDir, 'string-intern.js'),
      sideEffects: false,
    })),
};

/** Bundles one program into `outdir`. `buildId` tells one build of the client from another. */
export async function bundle(name, entry, { outdir, buildId, plugins = [] }) {
  const commonJs = name.endsWith('.cjs');
  const stem = name.replace(/\.\w+$/, '');
  const { outputFiles } = await build({
    entryPoints: { [stem]: entry },
    outdir,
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
    define: {
      'process.env.NODE_ENV': '"production"',
      'process.env.STATEWRIGHT_BUILD': `"${buildId}"`,
    },
    // The hook is parsed anew on every tool call.
    minify: commonJs,
    plugins: [dropUnusedTable, ...plugins],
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
