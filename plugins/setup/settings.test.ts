import { useScratch } from '@statewright/client/testing';
import { existsSync, lstatSync, readFileSync, symlinkSync } from 'node:fs';
import { expect, it } from 'vitest';
import { listHooks, removeHook, removeSetting, setHook, setSetting } from './settings.ts';

const scratch = useScratch();
const OURS = { command: 'statewright-hook x' };
const read = (file) => readFileSync(file, 'utf8');

it('gives back the very file after adding and removing, with its BOM, CRLF, tabs and comments', () => {
  const saved = '\uFEFF{\r\n\t// mine\r\n\t"a": 1\r\n}\r\n';
  const file = scratch.write('s.json', saved);
  setSetting(file, ['b', 'c'], true);
  expect(read(file)).toContain('\r\n\t\t"c": true');
  removeSetting(file, ['b', 'c']);
  expect(read(file)).toBe(saved);
});

it("keeps the person's hooks in their places, and has ours once", () => {
  const file = scratch.write(
    'h.json',
    '{"hooks": {"Pre": [{"command": "a"}, {"command": "old/statewright-hook"}, {"command": "b"}]}}',
  );
  for (let again = 0; again < 2; again++) setHook(file, 'Pre', OURS);
  expect(listHooks(file, 'Pre')).toEqual([{ command: 'a' }, OURS, { command: 'b' }]);
  removeHook(file, 'Pre');
  expect(listHooks(file, 'Pre')).toEqual([{ command: 'a' }, { command: 'b' }]);
});

it('removes a file that held nothing else', () => {
  setHook(scratch.path('new/h.json'), 'Pre', OURS);
  removeHook(scratch.path('new/h.json'), 'Pre');
  expect(existsSync(scratch.path('new/h.json'))).toBe(false);
});

it('writes through a symlink', () => {
  const real = scratch.write('dotfiles/s.json', '{}');
  symlinkSync(real, scratch.path('s.json'));
  setSetting(scratch.path('s.json'), ['a'], 1);
  expect([lstatSync(scratch.path('s.json')).isSymbolicLink(), JSON.parse(read(real))]).toEqual([
    true,
    { a: 1 },
  ]);
});

it('leaves a broken file as it is, and says where it is broken', () => {
  const file = scratch.write('h.json', '{\n"hooks": {');
  expect(() => setHook(file, 'Pre', OURS)).toThrow('h.json, line 2');
  expect(read(file)).toBe('{\n"hooks": {');
});
