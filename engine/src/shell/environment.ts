import type { ParsedCommand, Step } from './step.ts';
import { holdsAnyText, matchesPieces, quote } from './words.ts';

const READS_ENVIRONMENT =
  /\benviron\b|\bprocess\s*\.\s*env\b|\b(?:Deno|Bun)\.env\b|\bgetenv\b|\bENV\b|\$_(?:ENV|SERVER)\b/;

/** `/proc/PID/environ`, however the folder is reached or the name is shortened. */
function isEnvironFile(word: string, cwd: string): boolean {
  if (!word.includes('/proc') && !cwd.startsWith('/proc')) return false;
  const name = word.slice(word.lastIndexOf('/') + 1);
  return holdsAnyText(name) || matchesPieces(name.split(/[\ufdd2\ufdd3]/), 'environ');
}

function dumps(step: Step): boolean {
  if (step.dumpsEnvironment || step.searches.some((path) => path.startsWith('/proc'))) return true;
  if ([...step.words, ...step.sources].some((word) => isEnvironFile(word, step.cwd))) return true;
  const inline = step.effects.some(({ kind }) => kind === 'inline');
  return inline && READS_ENVIRONMENT.test(`${step.words.join(' ')} ${step.input ?? ''}`);
}

/** Why the command could show a blocked variable. */
export function exposure(
  blocked: readonly string[][],
  parsed: ParsedCommand,
  steps: readonly Step[],
): string | undefined {
  if (blocked.length === 0) return undefined;
  // The expanded words too, since quotes and escapes can split a name.
  const text = [parsed.text.replaceAll('\\\n', ''), ...steps.flatMap(({ words }) => words)].join(' ');
  for (const name of new Set(text.match(/\w+/g))) {
    if (blocked.some((pieces) => matchesPieces(pieces, name)))
      return `The command names ${quote(name)}, a variable that is blocked in this state.`;
  }
  const dump = steps.find(dumps);
  return (
    dump &&
    `${quote(dump.written)} could show blocked variables. Name the one you need, as in \`printenv HOME\`.`
  );
}
