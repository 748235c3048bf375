import { exceedsBytes } from '../json.ts';
import { LIMITS } from '../limits.ts';
import { Reading } from './frame.ts';
import { Scope } from './scope.ts';
import type { ParsedCommand, Step } from './step.ts';
import { TooComplex, parseScript } from './syntax.ts';
import { follow } from './walk.ts';
import { TEXT } from './words.ts';

const TOO_LONG = `The command is longer than ${LIMITS.commandBytes / 1024} KiB.`;
const UNFORESEEN = 'The command could not be analysed. Try a simpler form.';
/** NUL ends a command early, and the noncharacters would pass for this module's own marks. */
const UNREADABLE = /[\0\ufdd0-\ufdef]/;

/** Reads a command line once, for every later question about it. Never throws. */
export function parseCommand(text: string): ParsedCommand {
  const pastLimit = (why: string): ParsedCommand => ({ text, steps: [], problem: { rule: 'limit', why } });
  if (exceedsBytes(text, LIMITS.commandBytes)) return pastLimit(TOO_LONG);
  if (UNREADABLE.test(text)) return pastLimit('The command holds a NUL or a Unicode noncharacter.');
  const reading = new Reading(follow);
  const steps: Step[] = [];
  const top = {
    reading,
    steps,
    scope: new Scope(),
    form: '',
    sure: true,
    looping: false,
    stdin: TEXT,
    piped: false,
  };
  try {
    reading.visit(parseScript(text), top);
  } catch (error) {
    return pastLimit(error instanceof TooComplex ? error.message : UNFORESEEN);
  }
  if (reading.syntaxError === undefined) return { text, steps };
  const why = `The command cannot be parsed: ${reading.syntaxError.slice(0, 100)}.`;
  return { text, steps, problem: { rule: 'shell', why } };
}
