import { shellQuote } from '../text.ts';
import { matchesWildcardPieces } from '../wildcards.ts';
import type { SimpleCommand } from './model.ts';
import { parseCommand } from './parse.ts';
import { normalizeProgramName } from './programs/index.ts';
import { flattenCommands } from './simple-command.ts';
import { GLOB, holdsAnyText, isKnown, splitWords, showMarks } from './words.ts';

/** One line of `allowed_commands` or `blocked_commands`. */
export interface CommandEntry {
  text: string;
  words: string[];
  /** The text between its wildcards, when it has any. */
  pieces: string[] | undefined;
  /** What its own words, up to the first wildcard, are known to do. */
  command: SimpleCommand | undefined;
  /** It names a read-only program. The entry `sed` then allows `sed -n` but not `sed -i`. */
  isReadOnly: boolean;
  /** The agent chooses what it runs, as with the entry `uv run`. */
  runsAnyCommand: boolean;
}

function isReadOnlyCommand({ effects, fileOperations, inner, program }: SimpleCommand): boolean {
  if (effects.length + fileOperations.length + inner.length > 0) return false;
  return program === 'read' || (typeof program === 'object' && program.does === 'read');
}

const runsAnyCommand = ({ program, inner, words }: SimpleCommand): boolean =>
  typeof program === 'object' &&
  words.length > 0 &&
  inner.length === 0 &&
  Boolean(program.ordered ?? program.subcommands);

function describeEntry(
  command: SimpleCommand | undefined,
): Pick<CommandEntry, 'command' | 'isReadOnly' | 'runsAnyCommand'> {
  if (!command) return { command, isReadOnly: false, runsAnyCommand: true };
  return {
    command,
    isReadOnly: isReadOnlyCommand(command),
    runsAnyCommand: !isReadOnlyCommand(command) && flattenCommands([command]).some(runsAnyCommand),
  };
}

/** Analyzes exactly these words, with no expansion. */
const analyzeWords = (words: readonly string[]): SimpleCommand | undefined =>
  parseCommand(words.map(shellQuote).join(' ')).commands[0];

function createEntry(text: string, typed: readonly string[]): CommandEntry {
  const words = typed.map(showMarks);
  const wild = words.findIndex((word) => word.includes('*'));
  const pieces = wild < 0 ? undefined : words.join(' ').split('*');
  const literal = wild < 0 ? words : wild > 0 ? words.slice(0, wild) : splitWords(pieces?.[0] ?? '');
  return { text, words, pieces, ...describeEntry(analyzeWords(literal)) };
}

/** An entry such as `cd web && npm test` stands for each of its commands. */
export function parseEntries(text: string): CommandEntry[] {
  const { commands, problem } = parseCommand(text);
  const named = commands.filter(({ words }) => words.length > 0);
  const literal = named.every(({ words }) => words.every((word) => isKnown(word.replaceAll(GLOB, ''))));
  if (problem || !literal || /[?[]/.test(text.replace(/'[^']*'|"[^"]*"/g, '')))
    return [createEntry(text, splitWords(text))];
  return named
    .filter(({ words }) => words[0] !== 'cd' || named.length === 1)
    .map(({ words }) => createEntry(text, words));
}

export const startsWithWords = (words: readonly string[], prefix: readonly string[]): boolean =>
  prefix.length <= words.length && prefix.every((word, index) => word === words[index]);

function matchesWords({ words, pieces }: CommandEntry, typed: readonly string[]): boolean {
  if (!pieces)
    return words.length <= typed.length && words.every((word, at) => word === showMarks(typed[at] ?? ''));
  const line = showMarks(typed.join(' '));
  return (
    matchesWildcardPieces(pieces, line) || (words.at(-1) === '*' && matchesWildcardPieces(pieces, `${line} `))
  );
}

/** Git's options that only say where to work and how to print. */
function stripGitGlobalOptions(words: readonly string[]): readonly string[] {
  let at = 1;
  while (words[at] === '-C' || words[at] === '--no-pager') at += words[at] === '-C' ? 2 : 1;
  return ['git', ...words.slice(at)];
}

export function findAllowingEntries(
  allowed: readonly CommandEntry[],
  { words }: SimpleCommand,
): CommandEntry[] {
  if (words[0] === undefined) return [];
  const program = showMarks(words[0]);
  return allowed.filter(
    (entry) =>
      (entry.pieces || entry.words[0] === program) &&
      (matchesWords(entry, words) ||
        (program === 'git' && matchesWords(entry, stripGitGlobalOptions(words)))),
  );
}

/** The part of an entry that names this inner command, as `uv run pytest` names `pytest`. */
export const findInnerEntry = (allowed: CommandEntry, inner: SimpleCommand): CommandEntry | undefined => {
  const command = flattenCommands(allowed.command?.inner ?? []).find(
    ({ words }) => words.length > 0 && startsWithWords(inner.words, words),
  );
  return command && { ...allowed, ...describeEntry(command) };
};

const isOption = (word: string): boolean => word.length > 1 && word.startsWith('-');
const splitShortOptions = (word: string): string[] =>
  /^-[a-z]+$/i.test(word) ? [...word.slice(1)].map((l) => `-${l}`) : [word];

/** The same operands in front and the same options anywhere: `rm -rf` also blocks `rm x -f -r`. */
function matchesLoosely(blocked: readonly string[], typed: readonly string[]): boolean {
  if (blocked[0] !== typed[0]) return false;
  const operands = typed.filter((word) => !isOption(word));
  const unknown = operands.findIndex((word) => !isKnown(word));
  const wanted = blocked.filter((word) => !isOption(word));
  if (!startsWithWords(operands, unknown < 0 ? wanted : wanted.slice(0, unknown))) return false;
  if (typed.some(holdsAnyText)) return true;
  const options = new Set(
    typed.filter(isOption).flatMap((word) => [word, ...splitShortOptions(word), word.split('=')[0]]),
  );
  return blocked
    .filter(isOption)
    .flatMap(splitShortOptions)
    .every((option) => options.has(option));
}

/** Blocking matches more loosely than allowing: other spellings of the command are blocked too. */
export function isBlockedBy(blocked: CommandEntry, { words, canonical }: SimpleCommand): boolean {
  if (words.length === 0) return false;
  if (matchesWords(blocked, words) || matchesWords(blocked, canonical)) return true;
  const [name = '', ...rest] = blocked.words.at(-1) === '*' ? blocked.words.slice(0, -1) : blocked.words;
  return matchesLoosely([normalizeProgramName(name), ...rest], canonical);
}
