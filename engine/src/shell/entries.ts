import { shellQuote } from '../text.ts';
import { parseCommand } from './parse.ts';
import { bareName } from './programs/index.ts';
import { allSteps, type Step } from './step.ts';
import { GLOB, holdsAnyText, isKnown, splitWords, matchesWildcardPieces, show } from './words.ts';

/** One line of `allowed_commands` or `blocked_commands`. */
export interface Entry {
  text: string;
  words: string[];
  /** The text between its wildcards, when it has any. */
  pieces: string[] | undefined;
  /** What its own words, up to the first wildcard, are known to do. */
  step: Step | undefined;
  /** An entry such as `sed` or `git diff` asks for reading, not for `sed -i` or `git diff --output`. */
  reads: boolean;
  /** It goes on to a command of the agent's choice, as `uv run` does. */
  launches: boolean;
}

function reads({ effects, touches, inner, program }: Step): boolean {
  if (effects.length + touches.length + inner.length > 0) return false;
  return program === 'read' || (typeof program === 'object' && program.does === 'read');
}

const launches = ({ program, inner, words }: Step): boolean =>
  typeof program === 'object' &&
  words.length > 0 &&
  inner.length === 0 &&
  Boolean(program.ordered ?? program.subcommands);

function traits(step: Step | undefined): Pick<Entry, 'step' | 'reads' | 'launches'> {
  if (!step) return { step, reads: false, launches: true };
  return { step, reads: reads(step), launches: !reads(step) && allSteps([step]).some(launches) };
}

/** What the tables make of exactly these words. */
const stepOf = (words: readonly string[]): Step | undefined =>
  parseCommand(words.map(shellQuote).join(' ')).steps[0];

function entry(text: string, typed: readonly string[]): Entry {
  const words = typed.map(show);
  const wild = words.findIndex((word) => word.includes('*'));
  const pieces = wild < 0 ? undefined : words.join(' ').split('*');
  const literal = wild < 0 ? words : wild > 0 ? words.slice(0, wild) : splitWords(pieces?.[0] ?? '');
  return { text, words, pieces, ...traits(stepOf(literal)) };
}

/** An entry such as `cd web && npm test` stands for each of its commands. */
export function readEntries(text: string): Entry[] {
  const { steps, problem } = parseCommand(text);
  const commands = steps.filter(({ words }) => words.length > 0);
  const literal = commands.every(({ words }) => words.every((word) => isKnown(word.replaceAll(GLOB, ''))));
  if (problem || !literal || /[?[]/.test(text.replace(/'[^']*'|"[^"]*"/g, '')))
    return [entry(text, splitWords(text))];
  return commands
    .filter(({ words }) => words[0] !== 'cd' || commands.length === 1)
    .map(({ words }) => entry(text, words));
}

export const startsWith = (words: readonly string[], prefix: readonly string[]): boolean =>
  prefix.length <= words.length && prefix.every((word, index) => word === words[index]);

function matchesWords({ words, pieces }: Entry, command: readonly string[]): boolean {
  if (!pieces)
    return words.length <= command.length && words.every((word, at) => word === show(command[at] ?? ''));
  const line = show(command.join(' '));
  return (
    matchesWildcardPieces(pieces, line) || (words.at(-1) === '*' && matchesWildcardPieces(pieces, `${line} `))
  );
}

/** Git's options that only say where to work and how to print. */
function withoutGitPlace(words: readonly string[]): readonly string[] {
  let at = 1;
  while (words[at] === '-C' || words[at] === '--no-pager') at += words[at] === '-C' ? 2 : 1;
  return ['git', ...words.slice(at)];
}

export function admitting(allowed: readonly Entry[], { words }: Step): Entry[] {
  if (words[0] === undefined) return [];
  const program = show(words[0]);
  return allowed.filter(
    (entry) =>
      (entry.pieces || entry.words[0] === program) &&
      (matchesWords(entry, words) || (program === 'git' && matchesWords(entry, withoutGitPlace(words)))),
  );
}

/** Whether the entry's own words name this command, as `uv run pytest` names `pytest`. */
export const namesInner = (allowed: Entry, inner: Step): Entry | undefined => {
  const step = allSteps(allowed.step?.inner ?? []).find(
    ({ words }) => words.length > 0 && startsWith(inner.words, words),
  );
  return step && { ...allowed, ...traits(step) };
};

const isOption = (word: string): boolean => word.length > 1 && word.startsWith('-');
const letters = (word: string): string[] =>
  /^-[a-z]+$/i.test(word) ? [...word.slice(1)].map((l) => `-${l}`) : [word];

/** The same operands in front and the same options anywhere: `rm -rf` also blocks `rm x -f -r`. */
function resembles(blocked: readonly string[], command: readonly string[]): boolean {
  if (blocked[0] !== command[0]) return false;
  const operands = command.filter((word) => !isOption(word));
  const unknown = operands.findIndex((word) => !isKnown(word));
  const wanted = blocked.filter((word) => !isOption(word));
  if (!startsWith(operands, unknown < 0 ? wanted : wanted.slice(0, unknown))) return false;
  if (command.some(holdsAnyText)) return true;
  const options = new Set(
    command.filter(isOption).flatMap((word) => [word, ...letters(word), word.split('=')[0]]),
  );
  return blocked
    .filter(isOption)
    .flatMap(letters)
    .every((option) => options.has(option));
}

/** Blocking is generous where admitting is strict: another spelling of the command is blocked too. */
export function blocks(blocked: Entry, { words, canonical }: Step): boolean {
  if (words.length === 0) return false;
  if (matchesWords(blocked, words) || matchesWords(blocked, canonical)) return true;
  const [name = '', ...rest] = blocked.words.at(-1) === '*' ? blocked.words.slice(0, -1) : blocked.words;
  return resembles([bareName(name), ...rest], canonical);
}
