/**
 * A word is a plain string after quote removal. What the shell would fill in at run time is marked
 * with Unicode noncharacters, so tables can treat every word as text and still see what is unknown.
 */

/** Any text, within one word. */
export const TEXT = '\ufdd0';
/** Any number of any words. */
export const WORDS = '\ufdd1';
/** Names or numbers, such as the output of `git ls-files`: unknown, but never an option. */
export const NAMES = '\ufdd2';
/** A file name wildcard. */
export const GLOB = '\ufdd3';

/** Folders that only the call's `Place` can name. Each stands at the start of a path. */
export const START = '\ufdd4';
export const ROOT = '\ufdd5';
export const HOME = '\ufdd6';
export const TEMP = '\ufdd7';

/** What a process substitution expands to. */
export const PIPE = '/dev/fd/63';

const UNKNOWN = /[\ufdd0-\ufdd3]/;
const ANY_TEXT = /[\ufdd0\ufdd1]/;
const MAY_BE_ABSOLUTE = /^(?:[/\ufdd0-\ufdd2\ufdd4-\ufdd7]|[a-z]:[\\/])/i;
const MARK = /[\ufdd0-\ufdd7]/;
const MARKS = new RegExp(MARK, 'g');
const SHOWN: Record<string, string> = { [GLOB]: '*', [START]: '$PWD', [HOME]: '~', [TEMP]: '$TMPDIR' };
const LONGEST_PATH = 4096;
const LONGEST_QUOTE = 80;

export const isKnown = (word: string): boolean => !UNKNOWN.test(word);
export const holdsAnyText = (word: string): boolean => ANY_TEXT.test(word);

/** Whether the word could turn out to be an option that cannot be seen in it. */
export function mayHideOption(word: string): boolean {
  if (isKnown(word)) return false;
  // In `$DIR/src` the unknown part is a folder.
  if (/^[\ufdd0\ufdd1]\//.test(word)) return word.includes(WORDS, 1);
  if (word.startsWith(TEXT) || word.includes(WORDS)) return true;
  return (
    word.startsWith('-') && !isKnown(word.startsWith('--') ? (word.split('=', 1)[0] ?? '') : word.slice(0, 2))
  );
}

export function joinPath(folder: string, path: string): string {
  if (MAY_BE_ABSOLUTE.test(path)) return path;
  return folder.length > LONGEST_PATH ? TEXT : `${folder}/${path}`;
}

export function baseName(path: string): string {
  let end = path.length;
  while (end > 1 && path[end - 1] === '/') end--;
  return path.slice(path.lastIndexOf('/', end - 1) + 1, end);
}

export const show = (text: string): string =>
  MARK.test(text) ? text.replace(MARKS, (mark) => SHOWN[mark] ?? '…') : text;

/** A short, one-line quotation for a refusal. */
export function quote(text: string): string {
  const line = show(text.slice(0, LONGEST_QUOTE)).replace(/\s+/g, ' ');
  return `\`${line}${text.length > LONGEST_QUOTE ? '…' : ''}\``;
}

/** Matches text against the pieces between a pattern's wildcards, without backtracking. */
export function matchesWildcardPieces(pieces: readonly string[], text: string): boolean {
  const first = pieces[0] ?? '';
  const last = pieces.at(-1) ?? '';
  if (pieces.length < 2) return text === first;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const piece of pieces.slice(1, -1)) {
    at = text.indexOf(piece, at);
    if (at < 0) return false;
    at += piece.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

export const splitWords = (text: string): string[] => text.split(/\s+/).filter(Boolean);
export const setOf = (names: string): ReadonlySet<string> => new Set(splitWords(names));
