import { splitLines } from '../ui/lines.ts';

/** Reads `NAME: value` or `NAME=value`, one a line. An error never repeats a line, which may hold a secret. */
export function parsePairs(text: string, separator: ':' | '='): Record<string, string> {
  const pairs = splitLines(text).map((line, index) => {
    const at = line.indexOf(separator);
    if (at < 1) throw new Error(`Line ${index + 1} needs a name, then "${separator}", then a value.`);
    return [line.slice(0, at).trim(), line.slice(at + 1).trim()];
  });
  return Object.fromEntries(pairs);
}
