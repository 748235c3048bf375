import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { LIMITS } from '../limits.ts';
import { TEMPLATES } from '../templates/index.ts';
import { validateText } from '../validate/validate.ts';
import { readWorkflows } from './read.ts';

const definition = { id: 'tiny', initial: 'a', states: { a: { on: { GO: 'b' } }, b: { type: 'final' } } };
const json = JSON.stringify(definition, null, 2);
const first = (text, fileName?) => readWorkflows(text, { fileName }).workflows[0];
const problem = (text, fileName?) => readWorkflows(text, { fileName }).findings[0];

describe('a workflow as people save it', () => {
  it.each(
    Object.entries({
      'a BOM': `\uFEFF${json}`,
      CRLF: json.replaceAll('\n', '\r\n'),
      comments: `// mine\n${json.replace('"initial"', '/* first */ "initial"')}`,
      'trailing commas': json.replace(/([}"])\n/g, '$1,\n'),
      YAML: stringify(definition),
      'YAML with a BOM and CRLF': `\uFEFF---\r\n${stringify(definition).replaceAll('\n', '\r\n')}`,
      'YAML 1.1, where "on" would be true': `%YAML 1.1\n---\n${stringify(definition)}`,
      'the definition wrapper': `{"definition": ${json}, "upstream_servers": []}`,
      'the workflows wrapper': `{"default": "tiny", "workflows": {"tiny": ${json}}}`,
    }),
  )('is the same with %s', (_, text) => {
    expect(readWorkflows(text)).toMatchObject({ workflows: [{ name: 'tiny', definition }], findings: [] });
  });

  it('is named after its file when it has no id', () => {
    expect(first('{"states": {}}', 'flows/my.flow.json').name).toBe('my.flow');
  });

  it('keeps unknown keys, and names that plain objects treat specially', () => {
    const text = '{"mine":[1],"states":{"__proto__":{"type":"final"},"constructor":{}}}';
    expect(JSON.stringify(first(text).definition)).toBe(text);
    expect(JSON.stringify(first(text, 'a.yaml').definition)).toBe(text);
  });

  it('may share rules through YAML anchors and merges', () => {
    const text = '_read: &read {allowed_tools: [Read], shell: read}\nstates:\n  a: {shell: none, <<: *read}';
    expect(first(text).definition.states.a).toEqual({ allowed_tools: ['Read'], shell: 'none' });
  });

  it('is warned that its upstream servers are not started', () => {
    const text = `{"definition": ${json},\n"upstream_servers": [{"command": "x"}]}`;
    expect(problem(text)).toMatchObject({ severity: 'warning', code: 'unsupported_field' });
  });
});

describe('a broken file gets its line and cause', () => {
  it.each([
    ['{\n"a": 1\n"b": 2}', 'syntax', 3, 'comma'],
    ['{\n"a": {\n', 'syntax', 3, 'never closed'],
    ['{\n“a”: 1}', 'syntax', 2, '“a”'],
    ['{\n\u00a0"a": 1}', 'syntax', 2, 'U+00A0'],
    ['{"a": 1,\n"b": {"c": 1,\n"c": 2}}', 'repeated_key', 3, 'first on line 2'],
    ['a: 1\nb: 2\na: 3', 'repeated_key', 3, '"a"'],
    ['a:\n\tb: 1', 'syntax', 2, 'Tabs'],
    ['a:\n  - *test*', 'syntax', 2, 'alias'],
    ['a:\n  - !secret/**', 'syntax', 2, 'tag'],
    ['a: &a\n  b: *a', 'syntax', 2, 'alias'],
    ['a: 1\n---\nb: 2', 'syntax', 2, 'more than one'],
    ['a: 1\nb:\u00a02\nc: 3', 'syntax', 2, 'no-break space'],
    ['```yaml\na: 1\n```', 'syntax', 1, 'code fence'],
    ['  \n', 'no_workflow', 1, 'empty'],
    ['{"default": "bugfix"}', 'no_workflow', 1, 'no workflow'],
    ['{\0"\0a\0', 'unreadable_file', 1, 'UTF-16'],
  ])('%j', (text, code, line, cause) => {
    expect(problem(text)).toMatchObject({ code, line, message: expect.stringContaining(cause) });
  });

  it.each([
    ['JSON', `{"workflows": {"w":\n${json.replace('"GO": "b"', '"GO": "c"')}}}`, 8],
    ['YAML', stringify({ workflows: { w: definition } }).replace('GO: b', 'GO: c'), 8],
  ])('inside a wrapper in %s', (_, text, line) => {
    const found = validateText(text).find(({ code }) => code === 'unknown_state');
    expect(found).toMatchObject({ line, path: 'workflows.w.states.a.on.GO' });
  });
});

describe('limits', () => {
  const bomb = ['a0: &a0 [x, x]'];
  for (let level = 1; level < 40; level++)
    bomb.push(`a${level}: &a${level} [*a${level - 1}, *a${level - 1}]`);

  it.each([
    ['a file of more than 1 MiB', `{"_": "${'é'.repeat(LIMITS.fileBytes / 2)}"}`, 'a.json'],
    ['deep JSON', '['.repeat(500_000), 'a.json'],
    ['deep YAML in flow style', `${'['.repeat(20_000)}${']'.repeat(20_000)}`, 'a.yaml'],
    ['deep YAML in block style', '- '.repeat(20_000), 'a.yaml'],
    ['YAML aliases that multiply', bomb.join('\n'), 'a.yaml'],
  ])('refuses %s', (_, text, fileName) => {
    expect(problem(text, fileName)).toMatchObject({ severity: 'error', code: 'limit' });
  });
});

it('answers any damage to a file with findings, and never throws', () => {
  const texts = Object.values(TEMPLATES).flatMap((template) => [
    JSON.stringify(template, null, 1),
    stringify(template),
  ]);
  const insert = fc.oneof(fc.string(), fc.constantFrom(...'{}[]:,"*&!|>#\n-?', '<<: ', 'null', '__proto__'));
  const damage = fc.array(fc.tuple(fc.nat(), fc.nat(30), insert), { minLength: 1, maxLength: 3 });
  const property = fc.property(fc.constantFrom(...texts), damage, (whole, cuts) => {
    let text = whole;
    for (const [at, length, put] of cuts)
      text = text.slice(0, at % whole.length) + put + text.slice((at % whole.length) + length);
    for (const { line, message, hint } of validateText(text)) {
      expect(line).toBeGreaterThan(0);
      expect(message && hint).toBeTruthy();
    }
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
});

it.each([
  ['{"initial": "a",', 'At the end of the file, the workflow breaks off.'],
  ['{"initial": "a" "meta": {}}', 'At "meta" in column 17, a comma is missing.'],
])('says what is wrong with %s', (text, message) => {
  expect(readWorkflows(text, { fileName: 'a.json' }).findings).toMatchObject([{ message }]);
});

it.each(['\u00a0\u00a0\u00a0\u00a0allowed_tools', '    “allowed_tools”'])(
  'warns of a rule that is lost when pasted as %j',
  (key) => {
    const text = `initial: a\nstates:\n  z: {type: final}\n  a:\n    on: {GO: z}\n${key}: [Read]\n`;
    expect(validateText(text)).toMatchObject([{ code: 'no_effect', severity: 'warning', line: 6 }]);
  },
);
