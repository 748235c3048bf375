/** A stretch of a text, by offsets, and what takes its place. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** These functions take and give text with `\n` line ends. */
const toLines = (text: string): string[] => text.replace(/\n$/, '').split('\n');
const removeWhitespace = (line: string): string => line.replace(/\s+/g, '');
const leadingWhitespace = (line = ''): string => /^[ \t]*/.exec(line)?.[0] ?? '';
const isBlank = (line: string): boolean => line.trim() === '';

/** Models copy Read's line numbers along with the lines. */
function stripLineNumbers(text: string): string {
  const numbered = toLines(text).every((line) => /^\s*\d+\t/.test(line));
  return numbered ? text.replace(/^ *\d+\t/gm, '') : text;
}

function spliceLines(file: string, first: number, count: number, replacement: string[]): Splice {
  const lines = file.split('\n');
  const start = lines.slice(0, first).reduce((sum, line) => sum + line.length + 1, 0);
  const end = start + lines.slice(first, first + count).join('\n').length;
  if (replacement.length === 0) return { start, end: Math.min(end + 1, file.length), text: '' };
  return { start, end, text: replacement.join('\n') };
}

/** Gives the new lines the file's indentation wherever the model had the old lines' wrong. */
function reindentLines(fresh: string[], written: string[], real: string[]): string[] {
  const levels = new Map(
    written.flatMap((line, at) =>
      isBlank(line) ? [] : [[leadingWhitespace(line), leadingWhitespace(real[at])] as const],
    ),
  );
  const flattened = written.some(
    (line, at) => !isBlank(line) && levels.get(leadingWhitespace(line)) !== leadingWhitespace(real[at]),
  );
  if (flattened && fresh.length === real.length)
    return fresh.map((line, at) => leadingWhitespace(real[at]) + line.trimStart());
  const known = [...levels].sort(([a], [b]) => b.length - a.length);
  return fresh.map((line) => {
    const [from = '', to = ''] = known.find(([level]) => line.startsWith(level)) ?? [];
    return isBlank(line) ? line : to + line.slice(from.length);
  });
}

const lineNumberAt = (file: string, offset: number): number => file.slice(0, offset).split('\n').length;

function findExactMatches(file: string, old: string, text: string): Splice[] {
  const found: Splice[] = [];
  for (let at = file.indexOf(old); at !== -1; at = file.indexOf(old, at + old.length))
    found.push({ start: at, end: at + old.length, text });
  return found;
}

function findLooseMatches(file: string, old: string, fresh: string): Splice[] {
  const trimmed = (text: string): string[] =>
    isBlank(text) ? [] : toLines(text.replace(/^\s*\n/, '').trimEnd());
  const [lines, written] = [toLines(file), trimmed(stripLineNumbers(old))];
  const [have, want] = [lines.map(removeWhitespace), written.map(removeWhitespace)];
  return have.flatMap((_, first) => {
    if (want.length === 0 || !want.every((line, at) => have[first + at] === line)) return [];
    const real = lines.slice(first, first + want.length);
    return [
      spliceLines(file, first, want.length, reindentLines(trimmed(stripLineNumbers(fresh)), written, real)),
    ];
  });
}

/** Where `old` stands: exactly, or else but for whitespace. `near` picks one of several by its line. */
export function planTextReplacement(
  file: string,
  old: string,
  fresh: string,
  { all, near }: { all?: boolean; near?: number },
): Splice[] {
  const exact = findExactMatches(file, old, fresh);
  const found = exact.length > 0 ? exact : findLooseMatches(file, old, fresh).slice(0, 20);
  if (found.length === 0)
    throw new Error(
      'old_string is not in the file. Copy it from Read, or give start_line and end_line instead.',
    );
  if (found.length === 1 || (all && exact.length > 0)) return found;
  const lines = found.slice(0, 20).map(({ start }) => lineNumberAt(file, start));
  const meant = found.filter((_, at) => near !== undefined && lines[at] === near);
  if (meant.length === 1) return meant;
  throw new Error(
    `old_string stands at lines ${lines.join(', ')}. Add start_line, or more of the text around it.`,
  );
}

/** Lines `first` to `last`, counted from 1. */
export function planLineReplacement(file: string, first: number, last: number, fresh: string): Splice {
  const lines = toLines(file);
  if (first < 1 || last < first || last > lines.length)
    throw new Error(`Lines ${first}-${last} are not in the file, which has lines 1-${lines.length}.`);
  const given = fresh === '' ? [] : toLines(stripLineNumbers(fresh));
  const indent = leadingWhitespace(lines[first - 1]);
  const unindented = given.length === 1 && first === last && leadingWhitespace(given[0]) === '';
  return spliceLines(file, first - 1, last - first + 1, unindented ? [indent + given.join('')] : given);
}
