// An ESLint rule against import circles. Type imports count too, since they tie files together just as much.
import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import ts from 'typescript';

const importCache = new Map();

/** The relative imports of a file. Packages cannot form a circle, since their directions are fixed by another rule. */
function parseImports(file, text) {
  const code = file.endsWith('.svelte') ? text.replace(/<\/script>[^]*?(?=<script|$)/g, blankOut) : text;
  return ts
    .preProcessFile(code)
    .importedFiles.filter(({ fileName }) => /^\.\.?\/.*\.(tsx?|js|svelte)$/.test(fileName))
    .map(({ fileName, pos }) => ({ target: resolve(dirname(file), fileName), offset: pos }));
}

const blankOut = (markup) => ' '.repeat(markup.length);

function readImports(file) {
  const modified = statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  if (modified === undefined) return [];
  if (importCache.get(file)?.modified !== modified)
    importCache.set(file, { modified, imports: parseImports(file, readFileSync(file, 'utf8')) });
  return importCache.get(file).imports;
}

/** The shortest chain of imports from one file to another. It adds the files that it tried in vain to `deadEnds`. */
function findChain(from, to, deadEnds) {
  const chains = new Map([[from, [from]]]);
  for (const [file, chain] of chains) {
    if (file === to) return chain;
    if (deadEnds.has(file)) continue;
    for (const { target } of readImports(file))
      if (!chains.has(target)) chains.set(target, [...chain, target]);
  }
  for (const file of chains.keys()) deadEnds.add(file);
  return undefined;
}

export const noImportCycle = {
  meta: { type: 'problem', schema: [] },
  create: ({ filename, sourceCode, report }) => ({
    Program() {
      const deadEnds = new Set();
      for (const { target, offset } of parseImports(filename, sourceCode.text)) {
        const chain = findChain(target, filename, deadEnds);
        // Components that show nested data, such as a form within a form, have to import each other.
        if (!chain || chain.every((file) => file.endsWith('.svelte'))) continue;
        const circle = [filename, ...chain].map((file) => basename(file)).join(' → ');
        report({
          loc: sourceCode.getLocFromIndex(offset),
          message: `These imports form a circle: ${circle}. Move what they share into a file of its own.`,
        });
      }
    },
  }),
};
