import { diffWordsWithSpace } from 'diff';

export interface LinePart {
  text: string;
  changed: boolean;
}

/** In a shorter line the change is seen at a glance. */
const LONG_LINE = 60;
const MAX_CHANGED_WORDS = 100;

/** Each removed line is taken to have become the added line at the same place in the run that follows. */
function pairChangedLines(lines: string[]): [number, number][] {
  const signs = lines.map((line) => line.charAt(0)).join('');
  return [...signs.matchAll(/(-+)(\+*)/g)].flatMap(({ index, 1: removed = '', 2: added = '' }) =>
    Array.from({ length: Math.min(removed.length, added.length) }, (_, nth): [number, number] => [
      index + nth,
      index + removed.length + nth,
    ]),
  );
}

/** Splits a hunk's lines so that the words which changed in a long one can be marked. */
export function markChangedWords(lines: string[]): LinePart[][] {
  const parts = lines.map((text) => [{ text, changed: false }]);
  for (const [from, to] of pairChangedLines(lines)) {
    const [before = '', after = ''] = [lines[from]?.slice(1), lines[to]?.slice(1)];
    if (Math.min(before.length, after.length) < LONG_LINE) continue;
    const words = diffWordsWithSpace(before, after, { maxEditLength: MAX_CHANGED_WORDS });
    if (!words) continue;
    const side = (sign: string, other: 'added' | 'removed') => [
      { text: sign, changed: false },
      ...words
        .filter((word) => !word[other])
        .map(({ value, added, removed }) => ({ text: value, changed: added || removed })),
    ];
    parts[from] = side('-', 'added');
    parts[to] = side('+', 'removed');
  }
  return parts;
}
