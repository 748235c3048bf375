import { listNamedSchemas } from '@statewright/api';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { buildTypeSchemas } from '../testing/type-schemas.ts';
import engineSchemas from './engine-schemas.json' with { type: 'json' };
import { buildOpenApiDocument } from './openapi.ts';

const inRoot = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));

const document = JSON.parse(JSON.stringify(buildOpenApiDocument()));

function* walk(node, path = '') {
  if (typeof node !== 'object' || node === null) return;
  yield [path, node];
  for (const [key, value] of Object.entries(node)) yield* walk(value, `${path}/${key}`);
}

it("has the schemas of the engine's types as they are now (npx vitest run openapi -u rewrites them)", async () => {
  const schemas = buildTypeSchemas(
    inRoot('api/src/schemas/engine-types.ts'),
    'EngineTypes',
    inRoot('tsconfig.json'),
  );
  await expect(`${JSON.stringify(schemas, null, 2)}\n`).toMatchFileSnapshot('engine-schemas.json');
}, 180_000);

it('gives no name to two schemas', () => {
  expect(Object.keys(listNamedSchemas()).filter((name) => name in engineSchemas)).toEqual([]);
});

it('gives each operation an id of its own', () => {
  const ids = Object.values(document.paths).flatMap((methods) =>
    Object.values(methods).map(({ operationId }) => operationId),
  );
  expect(ids.filter((id, at) => !/^[a-z][A-Za-z]+$/.test(id ?? '') || ids.indexOf(id) !== at)).toEqual([]);
});

it('refers to each of its schemas, and to no other', () => {
  const used = [...walk(document)].flatMap(
    ([, { $ref }]) => $ref?.replace('#/components/schemas/', '') ?? [],
  );
  expect([...new Set(used)].sort()).toEqual(Object.keys(document.components.schemas).sort());
});

it('leaves no object bare, which generators take for one that must be empty', () => {
  const bare = [...walk(document)].filter(
    ([, node]) => node.type === 'object' && !node.properties && !node.additionalProperties,
  );
  expect(bare.map(([path]) => path)).toEqual([]);
});

it('describes snapshots and evidence field by field', () => {
  const { RunDetail, Approval, RunSnapshot, ObservedActivity } = document.components.schemas;
  expect(RunDetail.properties.snapshot.$ref).toBe('#/components/schemas/RunSnapshot');
  expect(Approval.properties.witnessed.$ref).toBe('#/components/schemas/ObservedActivity');
  expect(RunSnapshot.required).toContain('transitions');
  expect(ObservedActivity.properties.checks.items.properties.result.enum).toEqual(['fail', 'pass']);
});
