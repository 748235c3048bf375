import { ANY_NAMES, ANY_WORDS } from './words.ts';

/** Unquoted `{`, `,` and `}` inside a brace expansion. */
export const OPEN = '\ufde0';
export const COMMA = '\ufde1';
export const CLOSE = '\ufde2';

const MAX_WORDS = 256;
const MAX_WORD_LENGTH = 4096;
const RANGE = /^(?:-?\d+\.\.-?\d+|[a-z]\.\.[a-z])(?:\.\.-?\d+)?$/i;

/** The first group of a word: where it ends, and its alternatives. */
function readFirstGroup(word: string, open: number): { end: number; choices: string[] } {
  const choices: string[] = [];
  let depth = 0;
  let from = open + 1;
  for (let at = from; at < word.length; at++) {
    const char = word[at];
    if (char === OPEN) depth++;
    else if (depth > 0) depth -= char === CLOSE ? 1 : 0;
    else if (char === COMMA || char === CLOSE) {
      const choice = word.slice(from, at);
      if (char === CLOSE && choices.length === 0)
        return { end: at + 1, choices: [RANGE.test(choice) ? ANY_NAMES : `{${choice}}`] };
      choices.push(choice);
      from = at + 1;
      if (char === CLOSE) return { end: from, choices };
    }
  }
  return { end: open + 1, choices: ['{'] };
}

export function expandBraces(word: string, spend: (work: number) => void): string[] {
  if (!word.includes(OPEN)) return [word];
  if (word.length > MAX_WORD_LENGTH) return [ANY_WORDS];
  const done: string[] = [];
  const pending = [word];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (done.length + pending.length > MAX_WORDS) return [ANY_WORDS];
    spend(next.length);
    const open = next.indexOf(OPEN);
    if (open < 0) {
      done.push(next.replaceAll(COMMA, ',').replaceAll(CLOSE, '}'));
      continue;
    }
    const { end, choices } = readFirstGroup(next, open);
    for (const choice of choices.reverse()) pending.push(next.slice(0, open) + choice + next.slice(end));
  }
  return done;
}
