import type { Place } from '../calls/paths.ts';
import { resolveMarkedPath } from './file-effects.ts';
import { parseCommand } from './parse.ts';
import { flattenCommands } from './simple-command.ts';
import { isKnown, joinPath } from './words.ts';

const TAKES_TEXT = /^(echo|printf|tr|expr)$/;
const isSeparator = (word: string, before = ''): boolean => word === '/' && /^-[dFt]$/.test(before);

/** From the first part that the shell would fill in, a path is cut back to its folder. */
const trimToKnownPart = (path: string): string => path.replace(/\/[^/]*[\ufdd0-\ufdd3].*$/s, '');

/** Where each argument and redirect of a command would lead if it were a path. Programs and devices are left out. */
export function listNamedPaths(command: string, place: Place): string[] {
  const paths = flattenCommands(parseCommand(command).commands).flatMap(
    ({ words, inner, inputFiles, fileOperations, cwd }) => {
      const given = TAKES_TEXT.test(words[0] ?? '') ? [] : words.slice(1);
      const own = given.filter(
        (word, at) => !isSeparator(word, words[at]) && !inner.some((command) => command.words[0] === word),
      );
      const named = own.map((word) => joinPath(cwd, word.replace(/^--?[\w-]+=/, '')));
      return [cwd, ...named, ...inputFiles, ...fileOperations.map(({ path }) => path)];
    },
  );
  const resolved = paths
    .filter((path) => isKnown(path.charAt(0)))
    .map((path) => resolveMarkedPath(place, trimToKnownPart(path) || '/'));
  return [...new Set(resolved)].filter((path) => !/^\/dev\/(null|zero|u?random|std\w+|fd\/\d+)$/.test(path));
}
