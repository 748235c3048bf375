import { findTool } from '../calls/tools.ts';
import type { Action } from '../calls/types.ts';
import type { State, Workflow } from '../language/workflow.ts';
import type { Position } from '../run/position.ts';
import { Refused } from '../run/refused.ts';
import type { CallWatch, CheckProof, Run } from '../run/run.ts';
import { getReadOnlyRefusal } from '../run/waiting.ts';
import { formatCount } from '../text.ts';
import { getCommandReach } from '../tree/violations.ts';
import { judgeCommandCall, type CommandRuling } from './commands.ts';
import {
  checkEdit,
  checkFileCount,
  isScratch,
  listExemptFiles,
  checkPath,
  checkProtectedFiles,
  checkUnnamedFiles,
  type TouchedPath,
} from './files.ts';
import type { CallReview } from './safeguards.ts';
import { listScratchScripts } from './scratch-scripts.ts';
import { isAlwaysAllowed, checkToolLists } from './tools.ts';

/** Whether the rules refuse a call, and what it counts against if it goes ahead. */
export interface CallRuling {
  refusal?: Refused;
  /** It counts toward `max_iterations`. */
  counted: boolean;
  changes: boolean;
  /** The project files that it edits. */
  files: string[];
  /** Those of them that count toward `max_files_per_state`. */
  countedFiles: string[];
  /** Those of them that are throwaway scripts. */
  scratchScripts: string[];
  /** Present if a person must approve it. */
  review?: CallReview;
  proves: CheckProof[];
  /** The checkout in which it proves them. */
  checkout?: string;
  /** Present if the working tree must be observed before and after it. */
  watch?: Pick<CallWatch, 'kind' | 'mayChange'>;
  note?: string;
}

function isReadOnlyCall(action: Action, command?: CommandRuling): boolean {
  const kind = findTool(action.tool)?.kind;
  return kind === 'shell'
    ? !!command?.onlyReads()
    : kind === 'read' || kind === 'web' || isAlwaysAllowed(action);
}

function checkCommandPresent({ state }: Position, { tool, command }: Action): Refused | undefined {
  if (command !== undefined || !state.commandTool?.matches(tool)) return undefined;
  return new Refused(
    'allowed_commands',
    `${tool} must be given its command as text, in the argument "command".`,
  );
}

function checkPaths({ state }: Position, touched: TouchedPath[]): Refused | undefined {
  for (const file of touched) {
    const refusal = checkPath(state, file);
    if (refusal) return refusal;
  }
  return undefined;
}

function checkIterations({ workflow, state, frame }: Position): Refused | undefined {
  const limit = state.definition.max_iterations;
  if (limit == null || frame.counters.calls < limit || workflow.meta.soft_iterations) return undefined;
  return new Refused(
    'max_iterations',
    `"${state.name}" allows ${formatCount(limit, 'tool call')} (max_iterations), and they are used up. You must transition now.`,
  );
}

const listProjectFiles = (touched: TouchedPath[]): string[] => [
  ...new Set(touched.filter(({ area, folder }) => area === 'project' && !folder).map(({ path }) => path)),
];

export function judgeCall(root: Workflow, run: Run, position: Position, action: Action): CallRuling {
  const { state, frame } = position;
  const scripts = listScratchScripts(state, run, action);
  const command = judgeCommandCall(root, run, position, action, scripts);
  const touched: TouchedPath[] = action.edits ?? command?.shell.files ?? [];
  const files = touched.length > 0 ? listProjectFiles(touched) : [];
  const scratchScripts = files.filter((path) => scripts.includes(path));
  const exempt = files.length > 0 ? [...listExemptFiles(state, run, action, files), ...scratchScripts] : [];
  const editsOnlyScratch =
    !!action.edits?.length && action.edits.every((edit) => isScratch(edit) || scripts.includes(edit.path));
  const countedFiles = files.filter((path) => !exempt.includes(path));
  const proves = command?.proves ?? [];
  const readOnlyRefusal = getReadOnlyRefusal(run, position);
  const scratch = !!action.edits?.every(isScratch);
  const counted =
    !readOnlyRefusal && !scratch && !command?.shell.isUndo && proves.length === 0 && !isAlwaysAllowed(action);

  // The agent is told only the first refusal, so the most fundamental rules come first.
  const refusal =
    checkProtectedFiles(action) ??
    (command?.refusal?.rule === 'protected' ? command.refusal : undefined) ??
    (readOnlyRefusal && !isReadOnlyCall(action, command) && !command?.shell.isUndo
      ? readOnlyRefusal
      : undefined) ??
    checkToolLists(state, action, editsOnlyScratch) ??
    checkCommandPresent(position, action) ??
    command?.refusal ??
    checkPaths(position, touched) ??
    (editsOnlyScratch ? undefined : checkEdit(state, action, exempt)) ??
    (command?.shell.unnamedFiles ? checkUnnamedFiles(state) : undefined) ??
    checkFileCount(state, frame.counters, countedFiles) ??
    (counted ? checkIterations(position) : undefined);

  const changes = mayChangeProject(action, command);
  const watch = planWatch(state, action, changes, command);
  return {
    refusal,
    counted,
    changes,
    files,
    countedFiles,
    scratchScripts,
    review: command?.review,
    proves,
    checkout: command?.checkout,
    watch,
    note: command?.note,
  };
}

function planWatch(
  state: State,
  action: Action,
  changes: boolean,
  command?: CommandRuling,
): CallRuling['watch'] {
  if (command?.shell.isUndo) return { kind: 'undo', mayChange: 'all' };
  // A workflow that adds `npm run format` wants what that does, even in a state that has no edit tool.
  if (command?.shell.runsExtra && changes && !command.shell.runsChecks)
    return { kind: 'change', mayChange: 'all' };
  // What another command of the line creates must not be taken for a check's leftover.
  const isOnlyCheck = !!command?.proves.length && command.proves.every(({ source }) => !source?.changes);
  if (command && (command.shell.runsChecks || isOnlyCheck))
    return {
      kind: 'check',
      mayChange: getCommandReach(state, !!command.shell.runsTests || command.proves.length > 0),
    };
  if (command) return changes ? { kind: 'change', mayChange: getCommandReach(state, false) } : undefined;
  if (action.edits) return changes ? { kind: 'change', mayChange: 'named' } : undefined;
  // Nothing is known of another server's tool, except that the state allows it.
  return changes || !findTool(action.tool) ? { kind: 'change', mayChange: 'all' } : undefined;
}

function mayChangeProject(action: Action, command?: CommandRuling): boolean {
  if (command) return command.shell.changes;
  if (action.edits) return !action.edits.every(isScratch);
  // A tool that runs a command which nobody parsed, or a subagent that nobody watches, may change anything.
  return action.command !== undefined || !!action.looseSubagent;
}
