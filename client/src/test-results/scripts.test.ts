import { expect, it } from 'vitest';
import { useScratch } from '../testing/scratch.ts';
import { findScriptFolder } from './scripts.ts';

const scratch = useScratch();

it.each([
  ['npm test | tail', '.'],
  ['cd "apps/my web" && npm test', 'apps/my web'],
  ["cd apps && npm --prefix 'my web' test", 'apps/my web'],
  ['npm test --workspace=@x/api', 'node_modules/@x/api'],
  ['pnpm --filter unknown test', undefined],
])('finds the folder whose scripts %j runs', (command, folder) => {
  for (const path of ['apps/my web', 'node_modules/@x/api']) scratch.write(`${path}/package.json`, '{}');
  expect(findScriptFolder(command, scratch.root)).toBe(folder && scratch.path(folder));
});
