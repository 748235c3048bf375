import type { Place } from '../calls/paths.ts';
import { compileShellRules, judgeCommand, parseCommand } from '../shell/index.ts';
import { GLOB, showMarks } from '../shell/words.ts';

/** `exact` keeps a command's arguments. `general` keeps its program and subcommands, as in `npm run build`. */
export type EntryStyle = 'exact' | 'general';

const MAX_GENERAL_WORDS = 3;
const RUN_POLICY = compileShellRules({
  level: 'run',
  allowed: [],
  blocked: [],
  blockedEnv: [],
  mayRead: true,
});

const formatEntry = (words: string[]): string =>
  words
    .map((word) => (/^[\w@%+=:,./*-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`))
    .join(' ');

const takeUntil = (words: string[], isEnd: (word: string, index: number) => boolean): string[] => {
  const end = words.findIndex(isEnd);
  return end < 0 ? words : words.slice(0, end);
};

/** An entry cannot hold what the shell fills in, and it would read a quoted star as a wildcard. */
const isLiteral = (word: string): boolean => showMarks(word) === word && !word.includes('*');

/** Builds, tests and commits. An entry for one of those can be shortened without allowing anything graver. */
const onlyRuns = (words: string[], place: Place): boolean =>
  !judgeCommand(RUN_POLICY, parseCommand(formatEntry(words)), { place, checks: [], granted: [], created: [] })
    .refusal;

/** An entry of `allowed_commands` for each command of a line. An entry allows whatever begins with its words. */
export function listCommandEntries(line: string, place: Place, style: EntryStyle): string[] {
  const entries = parseCommand(line).commands.flatMap(({ words }) => {
    const literal = takeUntil(words, (word) => !isLiteral(word));
    // `rm *.log` is narrower than `rm`.
    const hasOnlyWildcards =
      literal.length > 0 && words.every((word) => isLiteral(word.replaceAll(GLOB, '')));
    const whole = hasOnlyWildcards ? words.map(showMarks) : literal;
    const isSubcommand = (word: string, index: number) =>
      /^[a-z][\w:-]*$/.test(word) || (index === 1 && word === '-m');
    // Text with spaces, such as a commit message, never comes again.
    const short = takeUntil(
      literal,
      (word, index) =>
        index > 0 &&
        (style === 'exact' ? /\s/.test(word) : index >= MAX_GENERAL_WORDS || !isSubcommand(word, index)),
    );
    return formatEntry(onlyRuns(whole, place) && onlyRuns(short, place) ? short : whole) || [];
  });
  return [...new Set(entries)];
}
