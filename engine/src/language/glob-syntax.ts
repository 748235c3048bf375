/** Whether a pattern takes this character. `folded` is the same character without its case. */
export type CharacterTest = (found: string, folded: string) => boolean;

/** A parsed glob. A `star` is any number of characters; `except` is any text within a name that `pattern` does not match. */
export type Pattern =
  | { kind: 'character' | 'star'; accepts: CharacterTest }
  | { kind: 'sequence' | 'choice'; parts: Pattern[] }
  | { kind: 'repeat' | 'except'; pattern: Pattern };

const character = (accepts: CharacterTest): Pattern => ({ kind: 'character', accepts });
const sequence = (...parts: Pattern[]): Pattern => ({ kind: 'sequence', parts });
const choice = (...parts: Pattern[]): Pattern => ({ kind: 'choice', parts });
const optional = (pattern: Pattern): Pattern => choice(sequence(), pattern);
const oneOrMore = (pattern: Pattern): Pattern => ({ kind: 'repeat', pattern });

const SLASH = character((found) => found === '/');
const isInName: CharacterTest = (found) => found !== '/';
const NAME_CHARACTER = character(isInName);
export const ANY_NAME: Pattern = { kind: 'star', accepts: isInName };
const ANY_PATH: Pattern = { kind: 'star', accepts: () => true };

const EXTENDED_GROUPS = new Map<string, (pattern: Pattern) => Pattern>([
  ['@', (pattern) => pattern],
  ['?', optional],
  ['+', oneOrMore],
  ['*', (pattern) => optional(oneOrMore(pattern))],
  ['!', (pattern) => ({ kind: 'except', pattern })],
]);

const NAMED_RANGES = new Map(
  Object.entries({
    alnum: 'a-zA-Z0-9',
    alpha: 'a-zA-Z',
    ascii: '\0-\x7f',
    blank: ' \t',
    cntrl: '\0-\x1f\x7f',
    digit: '0-9',
    graph: '!-~',
    lower: 'a-z',
    print: ' -~',
    punct: '!-/:-@[-`{-~',
    space: ' \t-\r',
    upper: 'A-Z',
    word: 'a-zA-Z0-9_',
    xdigit: '0-9a-fA-F',
  }),
);

/** An escaped character, a range such as `{1..9}`, a class such as `[a-z]`, `**`, or any one character. */
const TOKEN = /\\.|\{.\.\..\}|\[[!^]?\]?(?:\[:[a-z]+:\]|\\.|(?!\[:[a-z]+:\])[^\]\\/])*\]|\*\*+(?!\()|./gsu;

/** Upper case first, so that letters such as "ſ", which file systems read as "s", fold too. */
export const foldCase = (text: string): string => text.toUpperCase().toLowerCase();

function parseLiteral(text: string, ignoreCase: boolean): Pattern {
  const parts = [...text].map((wanted) => {
    const wantedFolded = foldCase(wanted);
    return character((found, folded) => (ignoreCase ? folded === wantedFolded : found === wanted));
  });
  return { kind: 'sequence', parts };
}

function parseClass(body: string, ignoreCase: boolean): Pattern {
  const isNegated = /^[!^]./s.test(body);
  const members = body
    .slice(isNegated ? 1 : 0)
    .replace(/\[:([a-z]+):\]/g, (whole, name: string) => NAMED_RANGES.get(name) ?? whole);
  const ranges = [...members.matchAll(/\\?(.)(?:-\\?(.))?/gsu)];
  const has = (found: string): boolean =>
    ranges.some(([, first = '', last = first]) => found >= first && found <= last);
  return character((found, folded) => {
    if (found === '/') return false;
    if (isNegated) return !has(found);
    return has(found) || (ignoreCase && (has(folded) || has(found.toUpperCase())));
  });
}

/** For each `(` or `{` that is closed, the positions of its separators and then of its closing bracket. */
function findGroups(tokens: string[]): Map<number, number[]> {
  const groups = new Map<number, number[]>();
  const open: { start: number; separator: string; closer: string; ends: number[] }[] = [];
  for (const [at, token] of tokens.entries()) {
    const group = open.at(-1);
    if (token === '(') open.push({ start: at, separator: '|', closer: ')', ends: [] });
    else if (token === '{') open.push({ start: at, separator: ',', closer: '}', ends: [] });
    else if (token === group?.separator) group.ends.push(at);
    else if (token === group?.closer) {
      groups.set(group.start, [...group.ends, at]);
      open.pop();
    }
  }
  return groups;
}

/** Parses one glob. Anything that is not complete syntax, such as a bracket that is never closed, stands for itself. */
export function parseGlob(glob: string, ignoresCase: boolean): Pattern {
  const tokens = glob.match(TOKEN) ?? [];
  const groups = findGroups(tokens);
  const isGlobstar = (at: number): boolean => !!tokens[at]?.startsWith('**');

  const parseAlternatives = (start: number, ends: number[], ignoreCase: boolean): Pattern => ({
    kind: 'choice',
    parts: ends.map((end, index) => parseRange((ends[index - 1] ?? start) + 1, end, ignoreCase)),
  });

  /** The pattern that starts at a token, and the position of its last token. */
  function parsePart(at: number, from: number, to: number, ignoreCase: boolean): [Pattern, number] {
    const [before, token = '', after] = [tokens[at - 1], tokens[at], tokens[at + 1]];
    const extend = after === '(' ? EXTENDED_GROUPS.get(token) : undefined;
    const start = extend ? at + 1 : at;
    const ends = groups.get(start) ?? [];
    const last = ends.at(-1) ?? at;
    // Ignoring case in what `!(…)` leaves out would match fewer names, not more.
    if (extend && last > at)
      return [extend(parseAlternatives(start, ends, ignoreCase && token !== '!')), last];
    // Brackets around a single alternative are part of the name, as in the route folder `app/(auth)`.
    if (ends.length > 1) return [parseAlternatives(start, ends, ignoreCase), last];

    // `src/**` also matches the folder itself, but `packages/*/**` does not match the files in packages.
    if (token === '/' && isGlobstar(at + 1) && at + 2 === to && before !== '*')
      return [optional(sequence(SLASH, ANY_PATH)), at + 1];
    if (isGlobstar(at) && (at === from || before === '/')) {
      if (after === '/') return [optional(sequence(ANY_PATH, SLASH)), at + 1];
      if (at + 1 === to || (at === 0 && after === '.')) return [ANY_PATH, at];
    }
    if (token.startsWith('*')) return [ANY_NAME, at];
    if (token === '?') return [NAME_CHARACTER, at];
    if (/^\{./s.test(token)) return [parseClass(token.slice(1, -1).replace('..', '-'), ignoreCase), at];
    // A class also matches its own text, as in the route folder `app/[id]`.
    if (/^\[./s.test(token))
      return [choice(parseClass(token.slice(1, -1), ignoreCase), parseLiteral(token, ignoreCase)), at];
    // The capital in `*Test.java` marks the start of a word: without it, the glob would match Latest.java.
    const startsWord = before === '*' && /\p{Lu}/u.test(token) && /\p{Ll}/u.test(after ?? '');
    return [parseLiteral(token.replace(/^\\(?=.)/s, ''), ignoreCase && !startsWord), at];
  }

  function parseRange(from: number, to: number, ignoreCase: boolean): Pattern {
    const parts: Pattern[] = [];
    for (let at = from; at < to; at++) {
      const [part, last] = parsePart(at, from, to, ignoreCase);
      parts.push(part);
      at = last;
    }
    return { kind: 'sequence', parts };
  }

  return parseRange(0, tokens.length, ignoresCase);
}
