import { hasEffect, isOpaque, subject, type ParsedCommand, type Step } from './step.ts';
import type { ShellRefusal } from './types.ts';
import { holdsAnyText, matchesWildcardPieces, quote } from './words.ts';

const READS_ENVIRONMENT =
  /\benviron\b|\bprocess\s*\.\s*env\b|\b(?:Deno|Bun)\.env\b|\bgetenv\b|\bENV\b|\$_(?:ENV|SERVER)\b/;

/** `/proc/PID/environ`, however the folder is reached or the name is shortened. */
function isEnvironFile(word: string, cwd: string): boolean {
  if (!word.includes('/proc') && !cwd.startsWith('/proc')) return false;
  const name = word.slice(word.lastIndexOf('/') + 1);
  return holdsAnyText(name) || matchesWildcardPieces(name.split(/[\ufdd2\ufdd3]/), 'environ');
}

function dumps(step: Step): boolean {
  if (step.dumpsEnvironment || step.searches.some((path) => path.startsWith('/proc'))) return true;
  if (step.words.concat(step.sources).some((word) => isEnvironFile(word, step.cwd))) return true;
  return (
    isOpaque(step) ||
    (hasEffect(step, 'inline') && READS_ENVIRONMENT.test(`${step.words.join(' ')} ${step.input ?? ''}`))
  );
}

/** Refuses a command that could show a blocked variable. */
export function exposure(
  blocked: readonly string[][],
  parsed: ParsedCommand,
  steps: readonly Step[],
): ShellRefusal {
  if (blocked.length === 0) return undefined;
  // The expanded words too, since quotes and escapes can split a name.
  const texts = new Set([parsed.text.replaceAll('\\\n', '')]);
  for (const { words, written } of steps) for (const text of [written, ...words]) texts.add(text);
  for (const name of new Set([...texts].join(' ').match(/\w+/g))) {
    if (blocked.some((pieces) => matchesWildcardPieces(pieces, name)))
      return {
        rule: 'blocked_env',
        why: `The command names ${quote(name)}, a variable that is blocked in this state.`,
      };
  }
  const dump = steps.find(dumps);
  if (!dump) return undefined;
  const why = `${subject(dump)} could show blocked variables. Name the one you need, as in \`printenv HOME\`.`;
  return { rule: 'blocked_env', why };
}
