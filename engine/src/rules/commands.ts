import { findTool } from '../calls/tools.ts';
import type { Action } from '../calls/types.ts';
import type { Workflow } from '../language/workflow.ts';
import type { Position } from '../run/position.ts';
import { Refused } from '../run/refused.ts';
import type { CheckRef, Run } from '../run/run.ts';
import {
  judgeCommand,
  parseCommand,
  READ_ONLY_POLICY,
  matchCheckCommand,
  type CheckMatch,
  type ShellRuling,
} from '../shell/index.ts';
import { formatCode } from '../text.ts';
import { listProvingCommands } from './checks.ts';

export interface CommandRuling extends Omit<ShellRuling, 'refusal'> {
  refusal?: Refused;
  /** What its exit status will prove. */
  proves: CheckRef[];
  /** Why something that looks like a check will prove nothing. */
  note?: string;
  onlyReads: () => boolean;
  /** The checkout in which it runs the check. */
  checkout?: string;
}

/** Judges the command of a shell tool, or of the state's `allowed_commands_tool`. Undefined for other calls. */
export function judgeCommandCall(
  root: Workflow,
  run: Run,
  { workflow, state }: Position,
  action: Action,
): CommandRuling | undefined {
  const { tool, command, place, patchFollows } = action;
  const isShell = findTool(tool)?.kind === 'shell';
  const policy = isShell ? state.shellPolicy : state.commandTool?.matches(tool) && state.commandTool.policy;
  if (!policy || command === undefined || !place) return undefined;

  const parsed = parseCommand(command);
  const checks = listProvingCommands(root, run);
  const granted = checks.filter(
    ({ scope, check }) => scope === workflow.scope && state.exitChecks.includes(check),
  );
  const context = { place, checks, granted, created: run.created, patchFollows };
  const { refusal, changes, files, unnamedFiles, runsChecks, runsExtra, isUndo } = judgeCommand(
    policy,
    parsed,
    context,
  );
  const ruling: CommandRuling = {
    refusal: refusal && new Refused(refusal.rule, refusal.why),
    changes,
    files,
    unnamedFiles,
    proves: [],
    note: undefined,
    runsChecks,
    runsExtra,
    isUndo,
    onlyReads: () => !judgeCommand(READ_ONLY_POLICY, parsed, { ...context, granted: [] }).refusal,
  };
  // Another tool may run its command anywhere, so only the host's own shell gives evidence.
  if (!isShell) return ruling;

  let formRefusal: Refused | undefined;
  for (const proving of checks) {
    const found = matchCheckCommand(parsed, proving, place);
    const match: CheckMatch | undefined =
      found?.counts && found.status !== 'own'
        ? { counts: false, exact: true, why: 'a pipe or another command hides its exit status' }
        : found;
    if (match?.counts) {
      // Several spellings of one suite may match the same line.
      ruling.proves = [...new Set([...ruling.proves, ...proving.proves])];
      ruling.checkout = match.checkout;
    } else if (match) {
      const note = `This does not count for the check "${proving.check}": ${match.why}. Run ${formatCode(proving.text)} by itself at the project root.`;
      // Several commands may match, as `pytest` does within `python -m pytest`. Name the one that was typed.
      if (!ruling.note || command.includes(proving.text)) ruling.note = note;
      if (proving.bound && match.exact) formRefusal ??= new Refused('check_form', note);
    }
  }
  if (ruling.proves.length > 0) ruling.note = undefined;
  else if (formRefusal && refusal?.rule !== 'protected') ruling.refusal = formRefusal;
  return ruling;
}
