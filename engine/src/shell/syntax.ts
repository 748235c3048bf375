import { parse, type ParsedScript } from 'unbash';
import { LIMITS } from '../limits.ts';

export { forEachChild } from 'unbash';
export type * from 'unbash';

/** Thrown when reading a command would take more than its share of time. */
export class TooComplexError extends Error {}

export const TOO_DEEP = `The command nests more than ${LIMITS.nesting} levels deep.`;

/** The parser takes quadratic time over here-documents that wait on one line. */
const MAX_HERE_DOCUMENTS = 4096;

/** The parser slows down on deep nesting, so brackets are counted first. */
function nestsTooDeeply(text: string): boolean {
  let round = 0;
  let curly = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === '(') round++;
    else if (char === '{') curly++;
    else if (char === ')' && round > 0) round--;
    else if (char === '}' && curly > 0) curly--;
    if (round + curly > LIMITS.nesting) return true;
  }
  return false;
}

export function parseScript(text: string): ParsedScript {
  if (
    text.length > MAX_HERE_DOCUMENTS &&
    text.split('<<', MAX_HERE_DOCUMENTS + 2).length > MAX_HERE_DOCUMENTS + 1
  )
    throw new TooComplexError(`The command holds \`<<\` more than ${MAX_HERE_DOCUMENTS} times.`);
  if (nestsTooDeeply(text)) throw new TooComplexError(TOO_DEEP);
  return parse(text);
}
