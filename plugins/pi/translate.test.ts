import { expect, it } from 'vitest';
import { createFixtureReader } from '../testing/recorded.ts';
import { parseCall, parseResult } from './translate.ts';

const payload = createFixtureReader('pi');

it.each([
  ['tool-call-read', { tool: 'Read', input: { file_path: '@a.txt' } }],
  [
    'tool-call-edit',
    { tool: 'Edit', input: { file_path: 'a.txt', old_string: 'hello', new_string: 'world' } },
  ],
])('translates %s', (name, call) =>
  expect(parseCall(payload(name).toolName, payload(name).input)).toEqual(call),
);

it('judges the file that Pi would really open', () => {
  const paths = ['@a b', 'a\u00A0b', 'file:///p/a%20b'].map(
    (path) => parseCall('write', { path }).input.file_path,
  );
  expect(paths).toEqual(['@a b', 'a\u00A0b', '/p/a b']);
});

it("takes an exit code only from Pi's own field, never from the output", () => {
  expect(parseResult(payload('tool-result-bash'))).toMatchObject({ status: 'done', exit_code: 3 });
  expect(parseResult(payload('tool-result-bash-0.74.2')).exit_code).toBeUndefined();
});
