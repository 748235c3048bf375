import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, it, onTestFinished, vi } from 'vitest';
import { fillNextGap, showNextGap } from './command.ts';

beforeEach(() => void vi.spyOn(console, 'log').mockImplementation(() => {}));

function save(content) {
  const folder = mkdtempSync(join(tmpdir(), 'statewright-gaps-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'file'), content);
  return join(folder, 'file');
}

function fillAll(content, filling = 'X') {
  const file = save(content);
  while (showNextGap(file) === 0) fillNextGap(file, filling);
  return readFileSync(file, 'utf8');
}

it.each([
  ['a\nAI: say more\nb\n', 'a\nX\nb\n'],
  ['\uFEFFAI: a title  \r\n\r\nAI:', '\uFEFFX  \r\n\r\nX'],
  ['> - AI: one\n2. AI: two\n## AI: three', '> - X\n2. X\n## X'],
  ['Name: AI: invent one\nsize = AI: pick', 'Name: X\nsize = X'],
  ['Dear [AI: a name], see [AI: list[0]].', 'Dear X, see X.'],
  ['<p><!-- AI: two\nlines --></p> f(/* AI: zero */)', '<p>X</p> f(X)'],
  ['def f():\n\t# AI: the body\nx = // AI: one', 'def f():\n\tX\nx = X'],
])('fills the gaps of %j', (content, expected) => expect(fillAll(content)).toBe(expected));

it.each(['OpenAI: a company', 'Generative AI: a survey', '[AI: a book](book.html)', 'ai: lower case', ''])(
  'finds no gap in %j',
  (content) => expect(showNextGap(save(content))).toBe(3),
);

it.each([
  ['a\r\n  AI: x\r\nb\n', 'a\r\n  if y:\r\n    z\r\n\r\n  end\r\nb\n'],
  ['a\r  AI: x', 'a\r  if y:\r    z\r\r  end'],
])("gives a filling the line ends and indentation of %j, and keeps the file's own", (content, expected) => {
  expect(fillAll(content, 'if y:\n  z\n\nend\n')).toBe(expected);
  expect(fillAll(content, '\n    if y:\r\n      z\r\n\r\n    end')).toBe(expected);
});

it.each([
  ['[AI: a] my own words', 'AI: again', 'would add'],
  ['[AI: a] my own words [AI: b]', '# AI:', 'would add'],
  ['[AI: a] AI: my own words', 'Note:', 'would add'],
  ['AI: a', ' \n', 'is empty'],
  [Buffer.from('caf\xe9\nAI: a', 'latin1'), 'X', 'not UTF-8'],
  [Buffer.from('AI: a', 'utf16le'), 'X', 'not UTF-8'],
])('leaves %j as it is when given %j', (content, filling, message) => {
  const file = save(content);
  expect(() => fillNextGap(file, filling)).toThrow(message);
  expect(readFileSync(file)).toEqual(Buffer.from(content));
});

it('writes no text in which a gateway has masked a secret', () => {
  const file = save('password = AI: make one up');
  expect(() => fillNextGap(file, '"[redacted]"')).toThrow('looks like a secret');
  expect(readFileSync(file, 'utf8')).toBe('password = AI: make one up');
});
