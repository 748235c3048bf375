import picomatch from 'picomatch';

const fromRoot = (glob: string): string => glob.replace(/^\.?\/+|\/$/g, '') || '**';

/** Routes such as `app/(auth)` are folders, which picomatch would read as groups. */
const withLiteralParentheses = (glob: string): string =>
  glob.replace(/(?<![@!+*?\\])\(([^()|]*)\)/g, '[(]$1[)]');

function anyOf(globs: string[]): (path: string) => boolean {
  const patterns = globs
    .map((glob) => withLiteralParentheses(fromRoot(glob)))
    .flatMap((glob) => [glob, ...(glob.includes('*') ? [] : [`${glob}/**`])]);
  return picomatch(patterns, { dot: true, windows: false });
}

/** Matches project paths. A folder stands for all that is in it, and `!glob` takes paths out again. */
export function compileGlobs(globs: readonly string[]): (path: string) => boolean {
  const wanted = globs.filter((glob) => !glob.startsWith('!'));
  const unwanted = globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1));
  const included = anyOf(wanted.length === 0 && unwanted.length > 0 ? ['**'] : wanted);
  const excluded = anyOf(unwanted);
  return (path) => included(path) && !excluded(path);
}

const bases = (globs: readonly string[]): string[] =>
  globs
    .filter((glob) => !glob.startsWith('!'))
    .map((glob) => fromRoot(glob).replace(/(?:^|\/)[^/]*[*?[{|].*/s, ''));

/** Whether one of the globs points into this folder. */
export const pointsInto = (globs: readonly string[], folder: string): boolean =>
  bases(globs).some((base) => folder === '.' || `${base}/`.startsWith(`${folder}/`));

/** Whether one of the globs could match a file in this folder. */
export const mayMatchIn = (globs: readonly string[], folder: string): boolean =>
  pointsInto(globs, folder) || bases(globs).some((base) => base === '' || folder.startsWith(`${base}/`));
