import { createMatcher } from './glob-matcher.ts';
import { foldCase, parseGlob } from './glob-syntax.ts';

type PathTest = (path: string) => boolean;

/** macOS opens the composed and the decomposed spelling of a name such as "é" as one file. */
const compose = (text: string): string => text.normalize('NFC');

const normalizeGlob = (glob: string): string => compose(glob).replace(/^\.?\/+|\/$/g, '') || '**';

/** A folder stands for all that is in it. After a `*`, only a plain last name counts as one: `src/*` stays one level deep. */
const includeContents = (glob: string): string =>
  glob.includes('*') && /[*?!]/.test(glob.slice(glob.lastIndexOf('/') + 1)) ? glob : `${glob}/**`;

function matchAny(globs: string[], ignoreCase: boolean): PathTest {
  if (globs.length === 0) return () => false;
  // Built on first use, since a workflow may have many states in which no file is ever edited.
  let matches: PathTest | undefined;
  const parse = (glob: string) => parseGlob(includeContents(normalizeGlob(glob)), ignoreCase);
  return (path) => (matches ??= createMatcher({ kind: 'choice', parts: globs.map(parse) }))(path);
}

/**
 * Matches project paths against a list in which `!glob` takes paths out again. A glob that restricts the agent ignores
 * case, because macOS and Windows open SECRETS/key as secrets/key. One that permits something must match exactly.
 */
export function compileGlobs(globs: readonly string[], purpose: 'permit' | 'restrict' = 'permit'): PathTest {
  const wanted = globs.filter((glob) => !glob.startsWith('!'));
  const unwanted = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const isIncluded = matchAny(
    wanted.length === 0 && unwanted.length > 0 ? ['**'] : wanted,
    purpose === 'restrict',
  );
  const isExcluded = matchAny(unwanted, purpose === 'permit');
  return (path) => {
    const composed = compose(path);
    return path !== '.' && isIncluded(composed) && !isExcluded(composed);
  };
}

/** The folders in front of each glob's first wildcard. */
const listBaseFolders = (globs: readonly string[]): string[] =>
  globs
    .filter((glob) => !glob.startsWith('!'))
    .map((glob) => normalizeGlob(glob).replace(/(?:^|\/)[^/]*[*?[{|].*/s, ''));

const containsFolder = (outer: string, inner: string): boolean =>
  outer === '.' || `${inner}/`.startsWith(`${outer}/`);

/** Whether one of these restricting globs names something inside the folder. */
export function pointsInto(globs: readonly string[], folder: string): boolean {
  const folded = foldCase(compose(folder));
  return listBaseFolders(globs).some((base) => containsFolder(folded, foldCase(base)));
}

/** Whether one of these permitting globs could match a file in the folder. */
export function mayMatchIn(globs: readonly string[], folder: string): boolean {
  const composed = compose(folder);
  return listBaseFolders(globs).some(
    (base) => base === '' || containsFolder(composed, base) || containsFolder(base, composed),
  );
}
