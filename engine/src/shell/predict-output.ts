import type { SimpleCommand } from './model.ts';
import { isNameLike } from './scope.ts';
import { ANY_NAMES, ROOT_FOLDER, START_FOLDER, TEMP_FOLDER, ANY_TEXT, joinPath, toWordSet } from './words.ts';

/** Programs that print names, places or numbers. */
const PRINTS_NAMES = toWordSet(`
  ls find fd fdfind grep egrep rg git which command type whoami id hostname uname date nproc wc seq expr
  dirname basename realpath readlink stat du mktemp pgrep lsof go npm pwd cd`);
/** Filters that pass on parts of their input. */
const SELECTS_LINES = toWordSet('head tail sort uniq cut tr tac shuf xargs cat sed awk');
const PRINTS_FILES = toWordSet('cat head tail sort uniq cut');

function printsNames(command: SimpleCommand): boolean {
  const [name = '', ...rest] = command.canonical;
  if (name === 'echo' || name === 'printf') return rest.every(isNameLike) && !rest.join('').includes('\\');
  // A format, replacement or program could put a dash in front of anything.
  if (name === 'sed' || name === 'awk' || name === 'tr')
    return command.piped && !/["/ ]-/.test(rest.join('\n'));
  if (name === 'jq' || name === 'yq')
    return command.input === undefined && !/["'\\]|--arg/.test(rest.join(' '));
  if (rest.some((word) => /[=:+]-/.test(word))) return false;
  return PRINTS_NAMES.has(name) || (command.piped && SELECTS_LINES.has(name));
}

/** What these commands would print, as far as it can be told. */
export function predictOutput(commands: readonly SimpleCommand[]): string {
  const [command] = commands;
  if (command && commands.length === 1) {
    const line = command.words.join(' ');
    if (line === 'pwd' || line === 'pwd -P') return command.cwd;
    if (line === 'git rev-parse --show-toplevel' && !command.cwd.includes('/')) return ROOT_FOLDER;
    if (line === 'cat' && command.input !== undefined) return command.input.trimEnd();
    if (command.canonical[0] === 'mktemp')
      return command.fileOperations[0]?.path ?? `${TEMP_FOLDER}/${ANY_NAMES}`;
  }
  return commands.length > 0 && commands.every(printsNames) ? ANY_NAMES : ANY_TEXT;
}

/** A project file that feeds `xargs` or `read` is assumed to list names. A temp file could hold anything, options too. */
export const predictFileContent = (paths: readonly string[]): string =>
  paths.length > 0 && paths.every((path) => path.startsWith(START_FOLDER) || path.startsWith(ROOT_FOLDER))
    ? ANY_NAMES
    : ANY_TEXT;

/** What the next command of a pipe gets from these. */
export function predictPipedInput(commands: readonly SimpleCommand[]): string {
  const [command] = commands;
  if (
    !command ||
    commands.length > 1 ||
    command.piped ||
    command.input !== undefined ||
    !PRINTS_FILES.has(command.words[0] ?? '')
  )
    return predictOutput(commands);
  const files = command.words.slice(1).filter((word) => !word.startsWith('-'));
  return predictFileContent([...files.map((file) => joinPath(command.cwd, file)), ...command.inputFiles]);
}
