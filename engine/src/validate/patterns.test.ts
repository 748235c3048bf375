import { expect, it } from 'vitest';
import { compile, createSimulation, validate } from '../internal.ts';

const workflow = (key, pattern) => ({
  initial: 'work',
  states: { work: { [key]: [pattern], on: { DONE: 'done' } }, done: { type: 'final' } },
});
const verdict = (definition, tool, input) =>
  createSimulation(compile(definition)).apply({ tool, input }).verdict;
const warning = (key, cause) => [
  { code: 'no_effect', path: `states.work.${key}[0]`, message: expect.stringContaining(cause) },
];

it.each([
  ['src\\my keys', 'backslash'],
  ['src\\**', 'backslash'],
  ['src//my keys', '"//"'],
  ['src/my keys/ ', 'white space'],
  [' src/**', 'white space'],
  ['src/my\u00a0keys', 'no-break space'],
  ['“src/**”', 'curly quote'],
  ['src/**, lib/**', 'commas'],
])('warns that the path %j blocks nothing', (glob, cause) => {
  const definition = workflow('blocked_paths', glob);
  expect(verdict(definition, 'Edit', { file_path: 'src/my keys/a.ts' })).toBe('allow');
  expect(validate(definition)).toMatchObject(warning('blocked_paths', cause));
});

it.each([
  ['git\u00a0push', 'no-break space'],
  ['“git push”', 'curly quote'],
  ['git push, rm', 'commas'],
])('warns that the command %j blocks nothing', (entry, cause) => {
  const definition = workflow('blocked_commands', entry);
  expect(verdict(definition, 'Bash', { command: 'git push' })).toBe('allow');
  expect(validate(definition)).toMatchObject(warning('blocked_commands', cause));
});

it.each([
  ['app/\\[id\\]/**', 'app/[id]/page.tsx'],
  ['./src/my keys/', 'src/my keys/a.ts'],
])('has nothing against %j, which blocks %s', (glob, file_path) => {
  const definition = workflow('blocked_paths', glob);
  expect(verdict(definition, 'Edit', { file_path })).toBe('deny');
  expect(validate(definition)).toEqual([]);
});
