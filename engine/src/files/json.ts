import { printParseErrorCode, visit } from 'jsonc-parser';
import { createFinding, quoteName, type FindingCollector, type PathSegments } from '../validate/findings.ts';
import {
  checkDepth,
  createListNode,
  createObjectNode,
  createScalarNode,
  UnreadableFile,
  type SourceNode,
} from './source-node.ts';

const QUOTES = 'Put names and text in straight double quotes.';
const PROBLEMS: Record<string, [cause: string, hint: string]> = {
  CutOff: ['the workflow breaks off', 'Check that the whole file was saved or copied.'],
  InvalidSymbol: ['this is not JSON', QUOTES],
  PropertyNameExpected: ['a key is missing', QUOTES],
  ValueExpected: ['a value is missing', 'Add a value, or remove the key or the extra comma.'],
  ColonExpected: ['a colon is missing', 'Put ":" between the key and its value.'],
  CommaExpected: ['a comma is missing', 'Put "," after the entry before it.'],
  CloseBraceExpected: ['an object is never closed', 'Add the missing "}".'],
  CloseBracketExpected: ['a list is never closed', 'Add the missing "]".'],
  EndOfFileExpected: ['more follows the end of the workflow', 'Look above for one "}" too many.'],
  UnexpectedEndOfComment: ['a comment is never closed', 'End it with "*/".'],
  UnexpectedEndOfString: ['a text is not closed on its line', 'Close the quote; write a line break as \\n.'],
  InvalidEscapeCharacter: ['a backslash starts no known escape', 'Write a backslash as \\\\.'],
  InvalidUnicode: ['\\u is not followed by four hex digits', 'Write a backslash as \\\\.'],
  InvalidCharacter: ['a text holds a control character', 'Write a tab as \\t.'],
};

interface OpenContainer {
  line: number;
  entries: [string, SourceNode][];
  key?: { name: string; line: number };
}

/** Reads JSON with comments and trailing commas. It stops at the first syntax error, since the rest follow from it. */
export function readJson(report: FindingCollector, text: string): SourceNode | undefined {
  const open: OpenContainer[] = [{ line: 1, entries: [] }];
  const at = (): PathSegments => open.slice(1).map(({ key, entries }) => key?.name ?? entries.length);
  const put = (tree: SourceNode): void => {
    const parent = open.at(-1);
    parent?.entries.push([parent.key?.name ?? '', { ...tree, line: parent.key?.line ?? tree.line }]);
  };
  const begin = (_offset: number, _length: number, line: number): void => {
    checkDepth(at(), line + 1);
    open.push({ line: line + 1, entries: [] });
  };
  const end = (build: (closed: OpenContainer) => SourceNode) => (): void => {
    const closed = open.pop();
    if (closed) put(build(closed));
  };
  visit(
    text,
    {
      onObjectBegin: begin,
      onArrayBegin: begin,
      onObjectEnd: end(({ entries, line }) => createObjectNode(report, at(), entries, line)),
      onArrayEnd: end(({ entries, line }) =>
        createListNode(
          entries.map(([, item]) => item),
          line,
        ),
      ),
      onObjectProperty(name, _offset, _length, line) {
        const parent = open.at(-1);
        if (parent) parent.key = { name, line: line + 1 };
      },
      onLiteralValue: (value: unknown, offset, length, line) =>
        put(createScalarNode(report, at(), value, text.slice(offset, offset + length), line + 1)),
      onError(code, offset, length, line, column) {
        const name = printParseErrorCode(code);
        const isCutOff = offset >= text.length && !name.startsWith('Close');
        const [cause, hint] = PROBLEMS[isCutOff ? 'CutOff' : name] ?? [
          'this is not JSON',
          'Check its spelling.',
        ];
        const near = text.slice(offset, offset + Math.min(length, 40));
        const invisible = /^[^\S ]|^\p{C}/u.test(near) && near.codePointAt(0)?.toString(16).toUpperCase();
        const what = invisible
          ? `the invisible character U+${invisible.padStart(4, '0')}`
          : quoteName(near.replace(/^"(.+)"$/, '$1'));
        const where = near === '' ? 'At the end of the file' : `At ${what} in column ${column + 1}`;
        throw new UnreadableFile(createFinding('syntax', [], `${where}, ${cause}.`, hint), line + 1);
      },
    },
    { allowTrailingComma: true, allowEmptyContent: true },
  );
  return open[0]?.entries[0]?.[1];
}
