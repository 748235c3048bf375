// A state with `run_command` runs one command that the workflow fixes, so the runner needs no model there.
import { hashCommandCall } from '../calls/describe.ts';
import type { Action } from '../calls/types.ts';
import { getOwn } from '../json.ts';
import type { StateCommand } from '../language/schema.ts';
import { formatCode } from '../text.ts';
import type { Position } from './position.ts';
import { Refused } from './refused.ts';
import type { ContextData } from './run.ts';

/** Where the agent's `data` holds what the command printed. */
export const COMMAND_OUTPUT_FIELD = 'output';

function quoteArgument(value: unknown): string {
  const text = typeof value === 'string' ? value : value == null ? '' : JSON.stringify(value);
  return `'${text.replaceAll("'", `'\\''`)}'`;
}

/** Each field of `args` is added as one quoted word, so that no text in the context can become shell code. */
export const renderStateCommand = ({ command, args }: StateCommand, context: ContextData): string =>
  [command.trimEnd(), ...(args ?? []).map((name) => quoteArgument(getOwn(context, name)))].join(' ');

export function isStateCommand({ state, frame }: Position, action: Action): boolean {
  const { run_command } = state.definition;
  if (!run_command || action.command === undefined) return false;
  const command = renderStateCommand(run_command, frame.context);
  // The gateway may have masked a part of the command, but not its hash.
  return (
    action.command.trim() === command.trim() || action.hash === hashCommandCall(command, action.place?.cwd)
  );
}

/** What leaving the state adds to the context. The exit code is the one that was seen, whatever the agent sends. */
export function collectCommandResult(
  { into, exit_code_into }: StateCommand,
  { frame }: Position,
  sent: ContextData | undefined,
): ContextData {
  const { commandExitCode } = frame.counters;
  if (commandExitCode === undefined) return {};
  const output = sent?.[COMMAND_OUTPUT_FIELD];
  return {
    ...(into && { [into]: typeof output === 'string' ? output : '' }),
    ...(exit_code_into && { [exit_code_into]: commandExitCode }),
  };
}

export function requireCommandRun({ state, frame }: Position): void {
  const { run_command } = state.definition;
  if (run_command && frame.counters.commandExitCode === undefined)
    throw new Refused(
      'fields',
      `The command of "${state.name}" has not run. Run exactly ${formatCode(renderStateCommand(run_command, frame.context))} first.`,
    );
}
