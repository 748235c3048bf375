// Finds the gaps that a person marked with "AI:" in a text, and fills them without touching anything else.

export interface Gap {
  start: number;
  end: number;
}

/** The start of a line, with any indentation, quotation marks and list marker. These stay. */
const LINE_LEAD = String.raw`(?:^|[\r\n\uFEFF])[ \t]*(?:(?:>|[-*+]|\d+[.)])[ \t]+)*`;
const MARK = String.raw`AI:`;
const REST_OF_LINE = String.raw`(?:[^\r\n]*[^\s])?`;

const GAP = new RegExp(
  [
    String.raw`\[[ \t]*${MARK}(?:[^[\]\r\n]|\[[^[\]\r\n]*\])*\](?!\()`,
    String.raw`<!--\s*${MARK}[^]{0,4000}?-->`,
    String.raw`/\*\s*${MARK}[^]{0,4000}?\*/`,
    String.raw`(?<!\S)(?:#|//|--|;|%)[ \t]*${MARK}${REST_OF_LINE}`,
    // The mark comes first, so that the search looks back only where it finds one.
    String.raw`${MARK}(?<=(?:${LINE_LEAD}|[:=][ \t]+|#{2,6} )${MARK})${REST_OF_LINE}`,
  ].join('|'),
  'g',
);

export const findGaps = (text: string): Gap[] =>
  [...text.matchAll(GAP)].map(({ index, 0: found }) => ({ start: index, end: index + found.length }));

const LINE_END = /\r\n|\r|\n/;

/** Puts `filling` in the gap's place, with the file's line ends. Its further lines get the indentation of the gap's line. */
export function fillGap(text: string, { start, end }: Gap, filling: string): string {
  const [before, after] = [text.slice(0, start), text.slice(end)];
  const lineEnd = (LINE_END.exec(after) ?? LINE_END.exec(before))?.[0] ?? '\n';
  const lineStart = Math.max(before.lastIndexOf('\n'), before.lastIndexOf('\r')) + 1;
  const indentation = /^\uFEFF?([ \t]*)/.exec(before.slice(lineStart))?.[1] ?? '';
  const [first = '', ...others] = filling
    .trimEnd()
    .replace(/^\s*[\r\n]/, '')
    .split(LINE_END);
  // A writer may or may not have indented the whole filling already.
  const given = /^[ \t]*/.exec(first)?.[0] ?? '';
  const dedent = (line: string): string => (line.startsWith(given) ? line.slice(given.length) : line);
  const lines = [dedent(first), ...others.map((line) => line && indentation + dedent(line))];
  return before + lines.join(lineEnd) + after;
}
