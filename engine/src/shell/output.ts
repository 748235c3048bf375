import type { Step } from './step.ts';
import { NAMES, ROOT, START, TEMP, TEXT, joinPath, setOf } from './words.ts';
import { isNameLike } from './scope.ts';

/** Programs that print names, places or numbers. */
const NAMERS = setOf(`
  ls find fd fdfind grep egrep rg git which command type whoami id hostname uname date nproc wc seq expr
  dirname basename realpath readlink stat du mktemp pgrep lsof go npm pwd cd`);
/** Filters that pass on parts of their input. */
const SELECTORS = setOf('head tail sort uniq cut tr tac shuf xargs cat sed awk');
const LISTERS = setOf('cat head tail sort uniq cut');

function printsNames(step: Step): boolean {
  const [name = '', ...rest] = step.canonical;
  if (name === 'echo' || name === 'printf') return rest.every(isNameLike) && !rest.join('').includes('\\');
  // A format, replacement or program could put a dash in front of anything.
  if (name === 'sed' || name === 'awk' || name === 'tr') return step.piped && !/["/ ]-/.test(rest.join('\n'));
  if (name === 'jq' || name === 'yq') return step.input === undefined && !/["'\\]|--arg/.test(rest.join(' '));
  if (rest.some((word) => /[=:+]-/.test(word))) return false;
  return NAMERS.has(name) || (step.piped && SELECTORS.has(name));
}

/** What these commands would print, as far as it can be told. */
export function outputOf(steps: readonly Step[]): string {
  const [step] = steps;
  if (step && steps.length === 1) {
    const line = step.words.join(' ');
    if (line === 'pwd' || line === 'pwd -P') return step.cwd;
    if (line === 'git rev-parse --show-toplevel' && !step.cwd.includes('/')) return ROOT;
    if (line === 'cat' && step.input !== undefined) return step.input.trimEnd();
    if (step.canonical[0] === 'mktemp') return step.touches[0]?.path ?? `${TEMP}/${NAMES}`;
  }
  return steps.length > 0 && steps.every(printsNames) ? NAMES : TEXT;
}

/** A project file that feeds `xargs` or `read` is taken for a list of names. The shell can fill a scratch file with options. */
export const contentOf = (paths: readonly string[]): string =>
  paths.length > 0 && paths.every((path) => path.startsWith(START) || path.startsWith(ROOT)) ? NAMES : TEXT;

/** What the next command of a pipe gets from these. */
export function inputFrom(steps: readonly Step[]): string {
  const [step] = steps;
  if (
    !step ||
    steps.length > 1 ||
    step.piped ||
    step.input !== undefined ||
    !LISTERS.has(step.words[0] ?? '')
  )
    return outputOf(steps);
  const files = step.words.slice(1).filter((word) => !word.startsWith('-'));
  return contentOf([...files.map((file) => joinPath(step.cwd, file)), ...step.sources]);
}
