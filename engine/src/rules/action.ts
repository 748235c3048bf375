import { findTool } from '../calls/tools.ts';
import type { Action } from '../calls/types.ts';
import type { Workflow } from '../language/workflow.ts';
import type { Position } from '../run/position.ts';
import { Refused } from '../run/refused.ts';
import type { Proof, Run } from '../run/run.ts';
import { standstill } from '../run/waiting.ts';
import { plural } from '../words.ts';
import { commandRuling, type CommandRuling } from './commands.ts';
import {
  editRefusal,
  fileCountRefusal,
  isScratch,
  pathRefusal,
  protectionRefusal,
  unnamedFilesRefusal,
  type Touched,
} from './files.ts';
import { alwaysPasses, toolRefusal } from './tools.ts';

/** What the rules say of an action, and what it costs if it goes ahead. */
export interface Ruling {
  refusal?: Refused;
  /** It counts toward `max_iterations`. */
  counted: boolean;
  changes: boolean;
  /** The project files that it edits. */
  files: string[];
  proves: Proof[];
  note?: string;
}

function onlyReads(action: Action, command?: CommandRuling): boolean {
  const kind = findTool(action.tool)?.kind;
  return kind === 'shell'
    ? !!command?.onlyReads()
    : kind === 'read' || kind === 'web' || alwaysPasses(action);
}

function missingCommand({ state }: Position, { tool, command }: Action): Refused | undefined {
  if (command !== undefined || !state.commandTool?.matches(tool)) return undefined;
  return new Refused(
    'allowed_commands',
    `${tool} must be given its command as text, in the argument "command".`,
  );
}

function firstPathRefusal({ state }: Position, touched: Touched[]): Refused | undefined {
  for (const file of touched) {
    const refusal = pathRefusal(state, file);
    if (refusal) return refusal;
  }
  return undefined;
}

function iterationRefusal({ workflow, state, frame }: Position): Refused | undefined {
  const limit = state.definition.max_iterations;
  if (limit == null || frame.counters.calls < limit || workflow.meta.soft_iterations) return undefined;
  return new Refused(
    'max_iterations',
    `"${state.name}" allows ${plural(limit, 'tool call')} (max_iterations), and they are used up. You must transition now.`,
  );
}

const projectFiles = (touched: Touched[]): string[] => [
  ...new Set(touched.filter(({ area, folder }) => area === 'project' && !folder).map(({ path }) => path)),
];

export function judge(root: Workflow, run: Run, position: Position, action: Action): Ruling {
  const { state, frame } = position;
  const command = commandRuling(root, run, position, action);
  const touched: Touched[] = action.edits ?? command?.files ?? [];
  const files = touched.length > 0 ? projectFiles(touched) : [];
  const proves = command?.proves ?? [];
  const stopped = standstill(run, position);
  const scratch = !!action.edits?.every(isScratch);
  const counted = !stopped && !scratch && proves.length === 0 && !alwaysPasses(action);

  const refusal =
    protectionRefusal(action) ??
    (command?.refusal?.rule === 'protected' ? command.refusal : undefined) ??
    (stopped && !onlyReads(action, command) ? stopped : undefined) ??
    toolRefusal(state, action) ??
    missingCommand(position, action) ??
    command?.refusal ??
    firstPathRefusal(position, touched) ??
    editRefusal(state, action) ??
    (command?.unnamedFiles ? unnamedFilesRefusal(state) : undefined) ??
    fileCountRefusal(state, frame.counters, files) ??
    (counted ? iterationRefusal(position) : undefined);

  return { refusal, counted, changes: mayChange(action, command), files, proves, note: command?.note };
}

function mayChange(action: Action, command?: CommandRuling): boolean {
  if (command) return command.changes;
  if (action.edits) return !action.edits.every(isScratch);
  // A tool that runs a command which nobody parsed, or a subagent that nobody watches, may change anything.
  return action.command !== undefined || !!action.looseSubagent;
}
