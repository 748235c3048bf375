// Inline code and scratch scripts may run where a state allows scripts, unless their text shows that they do more
// than that state permits.
import { scanCode } from './inline-code.ts';
import type { ParsedCommand, SimpleCommand } from './model.ts';
import { parseCommand } from './parse.ts';
import { flattenCommands, hasEffect } from './simple-command.ts';
import { START_FOLDER, joinPath } from './words.ts';

const MAX_SCRIPTS = 8;

/** The text of the script that a command runs, if a here-document on the same line writes it. */
function findWrittenScript(command: SimpleCommand, line: readonly SimpleCommand[]): string | undefined {
  const paths = command.words.map((word) => joinPath(command.cwd, word));
  return line.findLast(
    ({ input, fileOperations }) =>
      input !== undefined && fileOperations.some(({ path }) => paths.includes(path)),
  )?.input;
}

/** The commands of a script that starts in `cwd`, without what cannot be told from their words. */
function listScriptCommands(script: string, cwd: string): SimpleCommand[] {
  const move = (path: string): string => path.replace(START_FOLDER, cwd);
  return flattenCommands(parseCommand(script).commands).map((command) => ({
    ...command,
    inner: [],
    effects: command.effects.filter(({ kind }) => kind !== 'opaque'),
    fileOperations: command.fileOperations.map(({ kind, path, to }) => ({
      kind,
      path: move(path),
      to: to && move(to),
    })),
  }));
}

function listActions(command: SimpleCommand, code: string): SimpleCommand[] {
  const isShell = /^(?:ba|z|da)?sh$|\.(?:ba)?sh$/.test(command.canonical[0] ?? '');
  const { fileOperations, effects, scripts } = isShell
    ? { fileOperations: [], effects: [], scripts: [code] }
    : scanCode(code, command);
  const own = { ...command, inner: [], effects, fileOperations };
  return [own, ...scripts.flatMap((script) => listScriptCommands(script, command.cwd))];
}

/** What the inline code and the scripts of a line plainly do, as commands to judge along with the line's own. */
export function listRevealedCommands({ commands }: ParsedCommand): SimpleCommand[] {
  const line = flattenCommands(commands);
  return line
    .filter((command) => hasEffect(command, 'inline') || hasEffect(command, 'script'))
    .slice(0, MAX_SCRIPTS)
    .flatMap((command) => {
      const code = hasEffect(command, 'inline')
        ? `${command.words.slice(1).join('\n')}\n${command.input ?? ''}`
        : findWrittenScript(command, line);
      return code === undefined ? [] : listActions(command, code);
    });
}
