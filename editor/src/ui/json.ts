import { errorMessage } from './errors.ts';

/** Reads what a person typed. `what` names the field in the error. */
export function parseJson(text: string, what: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new Error(`${what} is not valid JSON: ${errorMessage(cause)}`, { cause });
  }
}
