import { LIMITS } from '../limits.ts';
import type { ParsedCommand } from './step.ts';
import { TOO_DEEP, TooComplex } from './syntax.ts';
import { Walk } from './walk.ts';

const TOO_LONG = `The command is longer than ${LIMITS.commandBytes / 1024} KiB.`;
/** NUL ends a command early, and the noncharacters would pass for this module's own marks. */
const UNREADABLE = /[\0\ufdd0-\ufdef]/;

const isTooLong = (text: string): boolean =>
  text.length > LIMITS.commandBytes ||
  (text.length * 3 > LIMITS.commandBytes && new TextEncoder().encode(text).length > LIMITS.commandBytes);

/** Reads a command line once, for every later question about it. Never throws. */
export function parseCommand(text: string): ParsedCommand {
  const pastLimit = (why: string): ParsedCommand => ({ text, steps: [], problem: { rule: 'limit', why } });
  if (isTooLong(text)) return pastLimit(TOO_LONG);
  if (UNREADABLE.test(text)) return pastLimit('The command holds a NUL or a Unicode noncharacter.');
  const walk = new Walk();
  try {
    walk.read(text);
  } catch (error) {
    // Anything else is the parser running out of stack.
    return pastLimit(error instanceof TooComplex ? error.message : TOO_DEEP);
  }
  if (walk.syntaxError === undefined) return { text, steps: walk.steps };
  const why = `The command cannot be parsed: ${walk.syntaxError.slice(0, 100)}.`;
  return { text, steps: walk.steps, problem: { rule: 'shell', why } };
}
