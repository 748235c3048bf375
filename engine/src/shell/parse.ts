import type { Place } from '../calls/paths.ts';
import type { ProjectCommands } from '../calls/project-commands.ts';
import { exceedsBytes } from '../json.ts';
import { LIMITS } from '../limits.ts';
import { WalkState } from './frame.ts';
import type { ParsedCommand, SimpleCommand } from './model.ts';
import { ShellScope } from './scope.ts';
import { TooComplexError, parseScript } from './syntax.ts';
import { lookUpTasks } from './tasks.ts';
import { collectCommands } from './walk.ts';
import { ANY_TEXT } from './words.ts';

const TOO_LONG = `The command is longer than ${LIMITS.commandBytes / 1024} KiB.`;
const ANALYSIS_FAILED = 'The command could not be analysed. Try a simpler form.';
/** NUL ends a command early, and the noncharacters would pass for this module's own marks. */
const UNREADABLE = /[\0\ufdd0-\ufdef]/;

function parseLine(text: string, project?: ProjectCommands): ParsedCommand {
  const pastLimit = (why: string): ParsedCommand => ({ text, commands: [], problem: { rule: 'limit', why } });
  if (exceedsBytes(text, LIMITS.commandBytes)) return pastLimit(TOO_LONG);
  if (UNREADABLE.test(text)) return pastLimit('The command holds a NUL or a Unicode noncharacter.');
  const walk = new WalkState(collectCommands, project);
  const commands: SimpleCommand[] = [];
  const top = {
    walk,
    commands,
    scope: new ShellScope(),
    position: '',
    alwaysRuns: true,
    inLoop: false,
    stdin: ANY_TEXT,
    piped: false,
  };
  try {
    walk.visit(parseScript(text), top);
  } catch (error) {
    return pastLimit(error instanceof TooComplexError ? error.message : ANALYSIS_FAILED);
  }
  if (walk.syntaxError === undefined) return { text, commands };
  const why = `The command cannot be parsed: ${walk.syntaxError.slice(0, 100)}.`;
  return { text, commands, problem: { rule: 'shell', why } };
}

/**
 * Reads a command line once, for every later question about it. With a place, it also uses what the project says about
 * its own commands. Never throws.
 */
export function parseCommand(text: string, place?: Place): ParsedCommand {
  const project = place?.project;
  const parsed = parseLine(text, project);
  if (place && project?.tasks?.length)
    lookUpTasks(parsed.commands, place, (script) => parseLine(script, project).commands);
  return parsed;
}
