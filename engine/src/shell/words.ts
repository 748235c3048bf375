/**
 * A word is a plain string after quote removal. What the shell would fill in at run time is marked
 * with Unicode noncharacters, so tables can treat every word as text and still see what is unknown.
 */

/** Any text, within one word. */
export const ANY_TEXT = '\ufdd0';
/** Any number of any words. */
export const ANY_WORDS = '\ufdd1';
/** Names or numbers, such as the output of `git ls-files`: unknown, but never an option. */
export const ANY_NAMES = '\ufdd2';
/** A file name wildcard. */
export const GLOB = '\ufdd3';

/** Folders that only the call's `Place` can name. Each stands at the start of a path. */
export const START_FOLDER = '\ufdd4';
export const ROOT_FOLDER = '\ufdd5';
export const HOME_FOLDER = '\ufdd6';
export const TEMP_FOLDER = '\ufdd7';

/** What a process substitution expands to. */
export const PIPE_PATH = '/dev/fd/63';

const UNKNOWN = /[\ufdd0-\ufdd3]/;
const ANY_TEXT_MARK = /[\ufdd0\ufdd1]/;
const MAY_BE_ABSOLUTE = /^(?:[/\ufdd0-\ufdd2\ufdd4-\ufdd7]|[a-z]:[\\/])/i;
const MARK = /[\ufdd0-\ufdd7]/;
const MARKS = new RegExp(MARK, 'g');
const SHOWN: Record<string, string> = {
  [GLOB]: '*',
  [START_FOLDER]: '$PWD',
  [HOME_FOLDER]: '~',
  [TEMP_FOLDER]: '$TMPDIR',
};
const MAX_PATH_LENGTH = 4096;
const MAX_QUOTE_LENGTH = 80;

export const isKnown = (word: string): boolean => !UNKNOWN.test(word);
export const holdsAnyText = (word: string): boolean => ANY_TEXT_MARK.test(word);

/** Whether the word could turn out to be an option that cannot be seen in it. */
export function mayHideOption(word: string): boolean {
  if (isKnown(word)) return false;
  // In `$DIR/src` the unknown part is a folder.
  if (/^[\ufdd0\ufdd1]\//.test(word)) return word.includes(ANY_WORDS, 1);
  if (word.startsWith(ANY_TEXT) || word.includes(ANY_WORDS)) return true;
  return (
    word.startsWith('-') && !isKnown(word.startsWith('--') ? (word.split('=', 1)[0] ?? '') : word.slice(0, 2))
  );
}

export function joinPath(folder: string, path: string): string {
  if (MAY_BE_ABSOLUTE.test(path)) return path;
  return folder.length > MAX_PATH_LENGTH ? ANY_TEXT : `${folder}/${path}`;
}

export function getBaseName(path: string): string {
  let end = path.length;
  while (end > 1 && path[end - 1] === '/') end--;
  return path.slice(path.lastIndexOf('/', end - 1) + 1, end);
}

export const showMarks = (text: string): string =>
  MARK.test(text) ? text.replace(MARKS, (mark) => SHOWN[mark] ?? '…') : text;

/** A short, one-line quotation for a refusal. */
export function quoteText(text: string): string {
  const line = showMarks(text.slice(0, MAX_QUOTE_LENGTH)).replace(/\s+/g, ' ');
  return `\`${line}${text.length > MAX_QUOTE_LENGTH ? '…' : ''}\``;
}

export const splitWords = (text: string): string[] => text.split(/\s+/).filter(Boolean);
export const toWordSet = (names: string): ReadonlySet<string> => new Set(splitWords(names));

const NO_NAMES: ReadonlySet<string> = new Set();
const nameSets = new Map<string, ReadonlySet<string>>();

/** Tables list names as text. Each such list is split once. */
export function toNameSet(names: string | undefined): ReadonlySet<string> {
  if (!names) return NO_NAMES;
  let set = nameSets.get(names);
  if (!set) nameSets.set(names, (set = toWordSet(names)));
  return set;
}

const TOOL_FOLDER =
  /(?:^(?:\/usr(?:\/local)?|\/opt\/[^/]+)?\/s?bin|(?:^|\/)(?:node_modules\/\.bin|(?:[^/]*env[\w.-]*|(?:envs|\.tox|versions\/node)\/[^/]+|vendor|\.cargo|\.local|\.bun|\.docker|go|\w*conda\d?)\/(?:bin|Scripts)))\/[^/]+$/;

/** Whether a program lies where installers put programs, as `.venv/bin/pytest` does and `./pytest` does not. */
export const isToolPath = (path: string): boolean => path.length <= 300 && TOOL_FOLDER.test(path);
