import { expect, it } from 'vitest';
import { CONFIG_FILE, readConfig } from './config.ts';
import { useScratch } from './testing/scratch.ts';

const scratch = useScratch();
const read = (content) => (scratch.write(CONFIG_FILE, content), readConfig(scratch.root));

it('has no settings without the file, or with an empty one', () => {
  expect(readConfig(scratch.root)).toEqual({});
  expect(read('\n')).toEqual({});
});

it('reads a file with a BOM, CRLF, comments and trailing commas, and leaves workflows alone', () => {
  const saved =
    '\uFEFF{\r\n// ours\r\n"default": "计划", "checks": {"tests": ["a", "b",],}, "workflows": {},}';
  expect(read(saved)).toEqual({ default: '计划', checks: { tests: ['a', 'b'] } });
});

it('takes one command without a list, null as absent, and any name', () => {
  const { checks } = read('{"default": null, "checks": {"__proto__": "make", "lint": null}}');
  expect(Object.entries(checks)).toEqual([['__proto__', ['make']]]);
});

it.each([
  ['{\n"default": "a"\n"checks": {}}', /line 3: not valid JSON \(comma expected\)/],
  ['{"default": "a",\n"default": "b"}', /line 2: "default" is given twice/],
  ['[]', /expected an object/],
  ['{"default": 3}', /"default" must be the name/],
  ['{"checks": ["npm test"]}', /"checks" must map names/],
  ['{"checks": {"tests": []}}', /"tests" must be a list of commands/],
  ['{"Checks": {}}', /"Checks" should be "checks"/],
  [Buffer.from('\uFEFF{}', 'utf16le'), /Save it as UTF-8/],
])('names the cause in %j', (content, cause) => expect(() => read(content)).toThrow(cause));
