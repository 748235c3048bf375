import { isInside } from '@statewright/engine/targets';
import { symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, it } from 'vitest';
import { createFolder } from '../testing/harness.ts';
import { listReadablePaths } from './policy.ts';

function listReadable({ path = [], granted = [] }) {
  const files = [
    'home/.local/bin/a',
    'home/.local/share/a',
    'home/.pyenv/a',
    'opt/.env',
    'opt/bin/a',
    'opt/lib/a',
  ];
  const root = createFolder(Object.fromEntries([...files, 'opt/data/a'].map((name) => [name, ''])));
  symlinkSync('data', join(root, 'opt/shortcut'));
  const inRoot = (names) => names.map((name) => join(root, name));
  return listReadablePaths(inRoot(path), inRoot(granted), inRoot(['home', 'opt/data']))
    .filter((found) => isInside([root], found))
    .map((found) => relative(root, found));
}

it('takes an installation on the PATH with its libraries, and none in the home', () => {
  expect(listReadable({ path: ['opt/bin', 'home/.local/bin', 'opt'] })).toEqual(['opt/bin', 'opt/lib']);
});

it('grants a folder inside the home, but never the home itself', () => {
  expect(listReadable({ granted: ['home/.pyenv', 'home'] })).toEqual(['home/.pyenv']);
});

it('leaves a private folder, and a link to it, out of a granted one', () => {
  expect(listReadable({ granted: ['opt'] })).toEqual(['opt/.env', 'opt/bin', 'opt/lib']);
});
