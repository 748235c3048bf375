import type { Step } from './step.ts';
import { NAMES, ROOT, TEMP, TEXT, setOf } from './words.ts';
import { isNameLike } from './scope.ts';

/** Programs that print names, places or numbers. */
const NAMERS = setOf(`
  ls find fd fdfind grep egrep rg git which command type whoami id hostname uname date nproc wc seq expr
  dirname basename realpath readlink stat du mktemp pgrep lsof go npm pwd cd`);
/** Filters that pass on parts of their input. */
const SELECTORS = setOf('head tail sort uniq cut tr tac shuf xargs cat sed awk');

function printsNames(step: Step): boolean {
  const [name = '', ...rest] = step.canonical;
  if (name === 'echo' || name === 'printf') return rest.every(isNameLike) && !rest.join('').includes('\\');
  // A format, replacement or program could put a dash in front of anything.
  if (name === 'sed' || name === 'awk' || name === 'tr') return step.piped && !/["/ ]-/.test(rest.join('\n'));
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
