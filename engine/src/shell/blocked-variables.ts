import { matchesWildcardPieces } from '../wildcards.ts';
import type { ParsedCommand, SimpleCommand } from './model.ts';
import { hasEffect, isOpaque, quoteCommand } from './simple-command.ts';
import type { ShellRefusal } from './types.ts';
import { holdsAnyText, quoteText } from './words.ts';

const READS_ENVIRONMENT =
  /\benviron\b|\bprocess\s*\.\s*env\b|\b(?:Deno|Bun)\.env\b|\bgetenv\b|\bENV\b|\$_(?:ENV|SERVER)\b/;

/** `/proc/PID/environ`, however the folder is reached or the name is shortened. */
function isEnvironFile(word: string, cwd: string): boolean {
  if (!word.includes('/proc') && !cwd.startsWith('/proc')) return false;
  const name = word.slice(word.lastIndexOf('/') + 1);
  return holdsAnyText(name) || matchesWildcardPieces(name.split(/[\ufdd2\ufdd3]/), 'environ');
}

function mayPrintEnvironment(command: SimpleCommand): boolean {
  if (command.dumpsEnvironment || command.searchedFolders.some((path) => path.startsWith('/proc')))
    return true;
  if (command.words.concat(command.inputFiles).some((word) => isEnvironFile(word, command.cwd))) return true;
  return (
    isOpaque(command) ||
    (hasEffect(command, 'inline') &&
      READS_ENVIRONMENT.test(`${command.words.join(' ')} ${command.input ?? ''}`))
  );
}

/** Refuses a command that could show a blocked variable. */
export function refuseBlockedVariables(
  blocked: readonly string[][],
  parsed: ParsedCommand,
  commands: readonly SimpleCommand[],
): ShellRefusal {
  if (blocked.length === 0) return undefined;
  // The expanded words too, since quotes and escapes can split a name.
  const texts = new Set([parsed.text.replaceAll('\\\n', '')]);
  for (const { words, written } of commands) for (const text of [written, ...words]) texts.add(text);
  for (const name of new Set([...texts].join(' ').match(/\w+/g))) {
    if (blocked.some((pieces) => matchesWildcardPieces(pieces, name)))
      return {
        rule: 'blocked_env',
        why: `The command names ${quoteText(name)}, a variable that is blocked in this state.`,
      };
  }
  const dump = commands.find(mayPrintEnvironment);
  if (!dump) return undefined;
  const why = `${quoteCommand(dump)} could show blocked variables. Name the one you need, as in \`printenv HOME\`.`;
  return { rule: 'blocked_env', why };
}
