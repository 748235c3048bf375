import { resolvePath, type Place } from '../calls/paths.ts';
import { startsWithWords } from './entries.ts';
import { DEVICE, resolveMarkedPath } from './file-effects.ts';
import type { ParsedCommand, SimpleCommand } from './model.ts';
import { parseCommand } from './parse.ts';
import { POSITION, flattenCommands } from './simple-command.ts';
import type { CheckCommand, CheckMatch } from './types.ts';
import { splitWords, quoteText, toWordSet } from './words.ts';

interface CompiledCheck {
  /** Its commands, without those that only lead up to them. */
  commands: SimpleCommand[];
  flags: string[][];
  /** The one that it is recognised by. */
  main: SimpleCommand | undefined;
  /** The files that it writes by redirection. */
  redirects: string[];
}

const PREPARING = /^(?:(?:cd|pushd|pwd|echo)(?: |$)|set(?: -[eux]*o pipefail| -[eux]+)+$)/;
const LEADERS = toWordSet('cd pushd pwd echo set git');
const LEADING: readonly string[] = [POSITION.then, POSITION.and, POSITION.substituted];
const FOLLOWED = 'another command follows it, so the exit status is not its own';
const LOST_STATUS: Record<string, string> = {
  [POSITION.piped]: 'it is part of a pipe',
  [POSITION.or]: '`||` hides its exit status',
  [POSITION.background]: 'it runs in the background',
  [POSITION.negated]: '`!` inverts its exit status',
  [POSITION.substituted]: 'it runs inside a substitution',
  [POSITION.nested]: 'it runs inside a condition, loop or function',
  [POSITION.then]: FOLLOWED,
  [POSITION.and]: FOLLOWED,
};

const checks = new WeakMap<CheckCommand, CompiledCheck>();
const programs = new WeakMap<ParsedCommand, Map<string | undefined, SimpleCommand[]>>();

/** Whether a command has no bearing on what the line proves. */
function isIncidental({ words, position, effects, inner, variables, written }: SimpleCommand): boolean {
  if (effects.length + inner.length + variables.length > 0) return false;
  if (written === '') return true;
  if (position === '' || !LEADERS.has(words[0] ?? '')) return false;
  const line = words.join(' ');
  if (position.includes(POSITION.substituted) && line === 'git rev-parse --show-toplevel') return true;
  return [...position].every((mark) => LEADING.includes(mark)) && PREPARING.test(line);
}

const listRedirectTargets = (commands: readonly SimpleCommand[]): string[] =>
  flattenCommands(commands).flatMap(({ fileOperations }) =>
    fileOperations.flatMap(({ path, redirect }) => (redirect && !DEVICE.test(path) ? path : [])),
  );

function compileCheck(checkCommand: CheckCommand): CompiledCheck {
  let check = checks.get(checkCommand);
  if (!check) {
    const all = parseCommand(checkCommand.text).commands;
    const commands = all.filter((command) => !isIncidental(command));
    const flags = checkCommand.flags.map(splitWords).filter((flag) => flag.length > 0);
    const main = commands.findLast((command) => command.effects.length > 0) ?? commands.at(-1);
    checks.set(checkCommand, (check = { commands, flags, main, redirects: listRedirectTargets(all) }));
  }
  return check;
}

/** Our own command is the same however it is launched. */
function getComparableWords(command: SimpleCommand): readonly string[] {
  const [inner] = command.inner;
  const launched =
    inner?.words[0] === 'statewright' &&
    /^(?:npx|pnpm|yarn|bunx|npm)$/.test(command.words[0] ?? '') &&
    command.inner.length === 1 &&
    command.effects.every(({ kind }) => kind === 'run');
  return launched ? inner.words : command.words;
}

/** Sorted by program once, since a line can hold many thousands of commands and a run dozens of checks. */
function findCommandsRunning(parsed: ParsedCommand, program: string | undefined): readonly SimpleCommand[] {
  let sorted = programs.get(parsed);
  if (!sorted) {
    programs.set(parsed, (sorted = new Map<string | undefined, SimpleCommand[]>()));
    for (const command of flattenCommands(parsed.commands)) {
      const [name] = getComparableWords(command);
      const others = sorted.get(name);
      if (others) others.push(command);
      else if (name !== undefined) sorted.set(name, [command]);
    }
  }
  return sorted.get(program) ?? [];
}

/** Whether the words are the wanted ones, with nothing among them but the check's flags. */
function equalsApartFromFlags(
  words: readonly string[],
  wanted: readonly string[],
  flags: readonly string[][],
): boolean {
  if (words[0] !== wanted[0]) return false;
  const isLetter = (letter: string): boolean =>
    flags.some((flag) => flag.length === 1 && flag[0] === `-${letter}`);
  let matched = 0;
  for (let at = 0; at < words.length;) {
    const word = words[at] ?? '';
    if (word === wanted[matched]) {
      matched++;
      at++;
      continue;
    }
    const flag = flags.find((parts) => parts.every((part, offset) => part === words[at + offset]));
    if (!flag && !(/^-[a-z]+$/i.test(word) && [...word.slice(1)].every(isLetter))) return false;
    at += flag?.length ?? 1;
  }
  return matched === wanted.length;
}

const hasSameFolder = (command: SimpleCommand, wanted: SimpleCommand, place: Place): boolean =>
  resolveMarkedPath(place, command.cwd) === resolveMarkedPath({ ...place, cwd: place.root }, wanted.cwd);

const hasSameVariables = (command: SimpleCommand, wanted: SimpleCommand): boolean =>
  command.variables.length === wanted.variables.length &&
  startsWithWords(command.variables, wanted.variables);

/** The commands that are one of a check's own commands, in its own folder, whatever surrounds them. */
export function findCheckParts(
  checkCommands: readonly CheckCommand[],
  parsed: ParsedCommand,
  place: Place,
): Set<SimpleCommand> {
  const parts = new Set<SimpleCommand>();
  for (const { commands, flags } of checkCommands.map(compileCheck))
    for (const wanted of commands) {
      // A check's `rm -rf build` is no licence to run that alone.
      if (commands.length > 1 && !wanted.fileOperations.every(({ redirect }) => redirect)) continue;
      const words = getComparableWords(wanted);
      for (const command of findCommandsRunning(parsed, words[0])) {
        const same =
          equalsApartFromFlags(getComparableWords(command), words, flags) && command.input === wanted.input;
        if (same && hasSameFolder(command, wanted, place)) parts.add(command);
      }
    }
  return parts;
}

function explainMismatch(
  command: SimpleCommand,
  wanted: SimpleCommand,
  parsed: ParsedCommand,
  place: Place,
): string {
  const lost = [...command.position].reverse().find((operator) => !wanted.position.includes(operator));
  if (lost) return LOST_STATUS[lost] ?? 'its exit status is lost';
  if (!hasSameFolder(command, wanted, place)) return 'it does not run from the project root';
  if (!hasSameVariables(command, wanted)) return 'it sets other variables than the check does';
  if (!parsed.commands.includes(command)) return 'it runs through another program';
  return 'the line does not hold exactly the commands of the check';
}

/** How a command line relates to a check's command; undefined when it has nothing to do with it. */
export function matchCheckCommand(
  parsed: ParsedCommand,
  checkCommand: CheckCommand,
  place: Place,
): CheckMatch | undefined {
  if (parsed.text === checkCommand.text && resolvePath('/', place.cwd) === resolvePath('/', place.root))
    return parsed.problem ? undefined : { counts: true };
  const { commands, flags, main } = compileCheck(checkCommand);
  if (!main || main.words.length === 0 || parsed.problem) return undefined;
  const wanted = getComparableWords(main);
  const candidates = findCommandsRunning(parsed, wanted[0]);
  const exact = candidates.find((command) =>
    equalsApartFromFlags(getComparableWords(command), wanted, flags),
  );
  if (!exact) {
    if (!candidates.some((command) => startsWithWords(getComparableWords(command), wanted))) return undefined;
    const allowed = checkCommand.flags.length > 0 ? `only ${checkCommand.flags.join(', ')}` : 'nothing';
    return { counts: false, exact: false, why: `${allowed} may be added to ${quoteText(checkCommand.text)}` };
  }
  const line = parsed.commands.filter((command) => !isIncidental(command));
  const same = (command: SimpleCommand, model: SimpleCommand | undefined): boolean =>
    model !== undefined &&
    command.position === model.position &&
    command.input === model.input &&
    equalsApartFromFlags(getComparableWords(command), getComparableWords(model), flags) &&
    hasSameVariables(command, model) &&
    hasSameFolder(command, model, place);
  if (line.length === commands.length && line.every((command, at) => same(command, commands[at])))
    return { counts: true };
  return { counts: false, exact: true, why: explainMismatch(exact, main, parsed, place) };
}

/** Whether the line is the check and no more. The check's own redirects belong to it; added ones do not. */
export function isExactlyCheck(parsed: ParsedCommand, checkCommand: CheckCommand, place: Place): boolean {
  if (!matchCheckCommand(parsed, checkCommand, place)?.counts) return false;
  const own = compileCheck(checkCommand).redirects.map((path) =>
    resolveMarkedPath({ ...place, cwd: place.root }, path),
  );
  return listRedirectTargets(parsed.commands).every((path) => own.includes(resolveMarkedPath(place, path)));
}
