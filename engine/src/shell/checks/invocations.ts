// The commands of a line with their wrappers taken off: `timeout 60 uv run python -m pytest` is a run of `pytest`.
import type { NormalCommand, ParsedCommand, SimpleCommand } from '../model.ts';
import { normalizeCommand } from './normalize.ts';

export interface Invocation extends NormalCommand {
  command: SimpleCommand;
  /** The commands that start it and pass on its exit status, outermost first. */
  wrappers: SimpleCommand[];
  /** `NAME=value` for each variable set for it, by a wrapper too. */
  variables: string[];
}

/** With these options a launcher picks other packages, or Python drops assertions and warnings. */
const CHANGES_THE_RUN =
  /^(?:-[rFw]|-ws|--(?:recursive|filter|workspaces?|prefix|package|project)(?:=.*)?|-[a-zA-Z]*[OW].*)$/;

/** The words of a wrapper that come before the command that it runs. */
export const listOwnWords = ({ words, inner }: SimpleCommand): string[] =>
  words.slice(1, Math.max(1, words.length - (inner[0]?.words.length ?? 0)));

function isTransparent(command: SimpleCommand): boolean {
  const { program, effects, inner, task } = command;
  const [first] = inner;
  if (!first || task || typeof program !== 'object' || !program.transparent) return false;
  if (effects.length === 0) return true;
  // In `hatch run test` the word is the name of a task, not the shell's `test`.
  const startsProgram = first.program !== undefined && first.effects.length + first.inner.length > 0;
  return (
    (startsProgram || first.canonical[0] === 'statewright') &&
    effects.every(({ kind }) => kind === 'run' || kind === 'scratch') &&
    !listOwnWords(command).some((word) => CHANGES_THE_RUN.test(word))
  );
}

function collect(
  commands: readonly SimpleCommand[],
  wrappers: SimpleCommand[],
  inherited: string[],
  found: Invocation[],
): Invocation[] {
  for (const command of commands) {
    const variables = [...inherited, ...command.variables];
    if (isTransparent(command)) {
      const set = listOwnWords(command).filter((word) => /^\w+=/.test(word));
      collect(command.inner, [...wrappers, command], [...variables, ...set], found);
    } else found.push({ command, wrappers, variables, ...normalizeCommand(command) });
  }
  return found;
}

const lines = new WeakMap<ParsedCommand, Invocation[]>();

export function listInvocations(parsed: ParsedCommand): Invocation[] {
  let found = lines.get(parsed);
  if (!found) lines.set(parsed, (found = collect(parsed.commands, [], [], [])));
  return found;
}
