import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ESLint } from 'eslint';
import { expect, it, onTestFinished } from 'vitest';

async function findCircles(files) {
  const cwd = mkdtempSync(join(tmpdir(), 'circles-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  const overrideConfigFile = join(import.meta.dirname, '../eslint.config.js');
  const results = await new ESLint({ cwd, overrideConfigFile }).lintFiles(Object.keys(files));
  return results
    .flatMap(({ messages }) => messages)
    .filter(({ ruleId }) => ruleId === 'local/no-import-cycle')
    .map(({ message }) => /circle: (.*)\. Move/.exec(message)[1]);
}

const component = (imported) =>
  `<script lang="ts">\nimport X from './${imported}';\n</script>\n<p>It's <X /></p>`;

it('reports a circle through a type import, a re-export and a component', async () => {
  const circles = await findCircles({
    'a.ts': "import type { B } from './b.ts';",
    'b.ts': "export * from './C.svelte';",
    'C.svelte': component('a.ts'),
  });
  expect(circles).toHaveLength(3);
  expect(circles).toContain('a.ts → b.ts → C.svelte → a.ts');
});

it('accepts shared imports, and components that nest each other', async () => {
  const circles = await findCircles({
    'a.ts': "import './b.ts';\nimport './c.ts';",
    'b.ts': "import './c.ts';",
    'c.ts': "// import './a.ts';",
    'Form.svelte': component('Group.svelte'),
    'Group.svelte': component('Form.svelte'),
  });
  expect(circles).toEqual([]);
});
