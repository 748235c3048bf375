import { markChangedWords } from '../edit/versions/words.ts';

export interface PatchLine {
  /** `@` begins a hunk, and `\` notes a missing line end. */
  sign: string;
  /** In the new file, or in the old one for a removed line. */
  number?: number;
  parts: { text: string; changed: boolean }[];
}

/** Characters that a browser hides, or that reorder what follows them, could make a change look like another. */
const INVISIBLE = /(?!\t|\n)[\p{Cc}\p{Bidi_Control}\u200b\u2028\u2029\ufeff]/gu;

const showCodePoint = (character: string): string =>
  `‹U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}›`;

export function readPatchLines(patch: string): PatchLine[] {
  const lines = patch.replace(INVISIBLE, showCodePoint).split('\n');
  const words = markChangedWords(lines);
  let [before, after] = [0, 0];
  return lines.map((line, index) => {
    const sign = line.charAt(0);
    const [first, ...rest] = words[index] ?? [];
    const parts = first ? [{ ...first, text: first.text.slice(1) }, ...rest] : [];
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (hunk) [before, after] = [Number(hunk[1]), Number(hunk[2])];
    if (hunk || sign === '\\') return { sign, parts };
    const number = sign === '-' ? before : after;
    if (sign !== '+') before++;
    if (sign !== '-') after++;
    return { sign, number, parts };
  });
}
