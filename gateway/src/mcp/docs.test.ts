import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { WORKFLOW_TOOLS } from './tools/index.ts';

const page = readFileSync(new URL('../../../docs/mcp.md', import.meta.url), 'utf8');
const withoutRunId = (names) => names.filter((name) => !name.startsWith('run_id'));

it('documents exactly the workflow tools and their arguments', () => {
  const rows = [...page.matchAll(/^\| `(statewright_\w+)` *\|([^|]*)\|/gm)];
  const documented = rows.map(([, name, cell]) => [name, withoutRunId(cell.match(/\w+\??/g) ?? [])]);
  const real = WORKFLOW_TOOLS.map(({ name, inputSchema: { properties, required = [] } }) => [
    name,
    withoutRunId(Object.keys(properties).map((one) => (required.includes(one) ? one : `${one}?`))),
  ]);
  expect(Object.fromEntries(documented)).toEqual(Object.fromEntries(real));
});
