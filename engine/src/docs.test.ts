import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import * as published from './index.ts';
import {
  buildJsonSchema,
  createSimulation,
  findMismatch,
  parseSimulationStep,
  TEMPLATES,
  TOOLS,
} from './internal.ts';
import * as language from './language/schema.ts';
import { FINDING_CODES } from './validate/findings.ts';
import { validateText } from './validate/validate.ts';

const page = (name) => readFileSync(new URL(`../../docs/${name}.md`, import.meta.url), 'utf8');
const codeIn = (cell) => [...cell.matchAll(/`([^`]+)`/g)].map(([, text]) => text);
const sorted = (names) => [...new Set(names)].sort();

/** The rows, as cells, of every table whose first heading is this. */
function rows(text, heading) {
  const tables = text.split('\n\n').filter((block) => block.startsWith(`| ${heading} `));
  const lines = tables.flatMap((table) => table.trim().split('\n').slice(2));
  return lines.map((line) =>
    line
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );
}

const fieldsIn = (text) => sorted(rows(text, 'Field').flatMap(([names]) => codeIn(names)));
const section = (title) =>
  page('language')
    .split('\n## ')
    .find((text) => text.startsWith(`${title}\n`));

it('documents every finding code, with its severity', () => {
  const documented = rows(page('validation'), 'Code').map(([code, severity]) => [codeIn(code)[0], severity]);
  expect(Object.fromEntries(documented)).toEqual(FINDING_CODES);
});

it.each([
  ['Top level', language.definitionSchema],
  ['Settings', language.metaSchema],
  ['States', language.stateSchema],
])('documents exactly the fields of: %s', (title, schema) => {
  expect(fieldsIn(section(title))).toEqual(sorted(Object.keys(schema.shape)));
});

it('documents exactly the fields that the JSON Schema has anywhere', () => {
  const keysIn = (node) =>
    typeof node === 'object' && node
      ? [...Object.keys(node.properties ?? {}), ...Object.values(node).flatMap(keysIn)]
      : [];
  const explainedInTheirParentsRow = ['x', 'y', 'url'];
  expect(sorted([...fieldsIn(page('language')), ...explainedInTheirParentsRow])).toEqual(
    sorted(keysIn(buildJsonSchema())),
  );
});

it('documents every tool, with its level and other names', () => {
  const documented = rows(page('language'), 'Tool').map(([name, level, , includes, aliases]) => [
    codeIn(name)[0],
    Number(level),
    codeIn(includes),
    codeIn(aliases),
  ]);
  expect(documented).toEqual(
    TOOLS.map(({ name, privilege, includes, aliases }) => [name, privilege, includes, aliases]),
  );
});

it('documents every template', () => {
  expect(sorted(rows(page('templates'), 'Template').flatMap(([name]) => codeIn(name)))).toEqual(
    sorted(Object.keys(TEMPLATES)),
  );
});

it('opens the reference with a workflow that has no findings', () => {
  expect(validateText(/```jsonc\n(.*?)```/s.exec(page('language'))[1])).toEqual([]);
});

it('documents exactly what the published package exports', () => {
  const entry = readFileSync(new URL('./index.ts', import.meta.url), 'utf8');
  const types = [...entry.matchAll(/export type \{([^}]*)\}/g)].flatMap(([, names]) => names.match(/\w+/g));
  const namesUnder = (heading) =>
    sorted(
      rows(page('engine'), heading).flatMap(([cell]) => codeIn(cell).map((text) => /\w+/.exec(text)[0])),
    );
  expect(namesUnder('Export')).toEqual(sorted(Object.keys(published)));
  expect(namesUnder('Type')).toEqual(sorted(types));
});

it("gives the results that the engine's example shows", () => {
  const example = /```js\nimport .*?;\n(.*?)```/s.exec(page('engine'))[1];
  const printed = [];
  const log = (...values) => printed.push(values.join(' '));
  new Function('console', ...Object.keys(published), example)({ log }, ...Object.values(published));
  expect(printed).toEqual([...example.matchAll(/console\.log.*\/\/ (.*)/g)].map(([, shown]) => shown));
  expect(printed).toHaveLength(3);
});

it('shows an extension and a script that work on the bugfix template', () => {
  const extension = /```yaml\n(.*?)```/s.exec(section('Extending a workflow'))[1];
  expect(extension.trim().split('\n')).toHaveLength(5);
  expect(validateText(extension).filter(({ severity }) => severity === 'error')).toEqual([]);

  const simulation = createSimulation(published.compile(TEMPLATES.bugfix));
  for (const line of /```jsonl\n(.*?)\n```/s.exec(page('validation'))[1].split('\n')) {
    const { step } = parseSimulationStep(JSON.parse(line));
    expect(findMismatch(step, simulation.apply(step)), line).toBeUndefined();
  }
});
