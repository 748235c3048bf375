import type { Place } from '../calls/paths.ts';
import { findTool } from '../calls/tools.ts';
import type { Action } from '../calls/types.ts';
import type { Workflow } from '../language/workflow.ts';
import type { Position } from '../run/position.ts';
import { Refused } from '../run/refused.ts';
import type { CheckProof, Run } from '../run/run.ts';
import { isStateCommand, renderStateCommand } from '../run/state-command.ts';
import {
  judgeCommand,
  parseCommand,
  READ_ONLY_POLICY,
  matchCheckCommand,
  type ParsedCommand,
  type ShellRuling,
} from '../shell/index.ts';
import { formatCode } from '../text.ts';
import { listProvingCommands, type ProvingCommand } from './checks.ts';
import { applySafeguards, type CallReview } from './safeguards.ts';

export interface CommandRuling {
  /** What the shell guard found that the command does. */
  shell: Omit<ShellRuling, 'refusal'>;
  refusal?: Refused;
  review?: CallReview;
  /** What its exit status will prove. */
  proves: CheckProof[];
  /** Why something that looks like a check will prove nothing. */
  note?: string;
  onlyReads: () => boolean;
  /** The checkout in which it runs the check. */
  checkout?: string;
}

/** The checks that a line proves or, if it proves none, why what looks like one does not count. */
function findProofs(
  checks: ProvingCommand[],
  parsed: ParsedCommand,
  place: Place,
): Pick<CommandRuling, 'proves' | 'checkout' | 'note'> {
  if (checks.length === 0) return { proves: [] };
  const proofs = new Map<string, CheckProof>();
  let checkout: string | undefined;
  let note: string | undefined;
  for (const proving of checks) {
    const match = matchCheckCommand(parsed, proving, place);
    if (match?.counts && match.checkout === (checkout ??= match.checkout)) {
      const { status, summary, changes } = match;
      const isPlain = status === 'own' && summary !== 'none' && summary !== 'mixed' && !changes;
      const source = { status, summary, ...(changes && { changes }) };
      for (const proof of proving.proves) {
        // A workflow's `pytest` and `python -m pytest` are one command, which goes by its first spelling.
        const key = JSON.stringify([
          proof.scope,
          proof.check,
          proving.bound ? proof.command : match.signature,
        ]);
        if (!proofs.has(key)) proofs.set(key, isPlain ? proof : { ...proof, source });
      }
    } else if (match?.counts === false && (!note || parsed.text.includes(proving.text)))
      note = `This does not count for the check "${proving.check}": ${match.why}. For that, run ${formatCode(proving.text)} at the project root.`;
  }
  return proofs.size > 0 ? { proves: [...proofs.values()], checkout } : { proves: [], note };
}

/** Judges the command of a shell tool, or of the state's `allowed_commands_tool`. Undefined for other calls. */
export function judgeCommandCall(
  root: Workflow,
  run: Run,
  position: Position,
  action: Action,
  scratchScripts: readonly string[],
): CommandRuling | undefined {
  const { workflow, state } = position;
  const { tool, command, place, patchFollows } = action;
  const isShell = findTool(tool)?.kind === 'shell';
  const policy = isShell ? state.shellPolicy : state.commandTool?.matches(tool) && state.commandTool.policy;
  if (!policy || command === undefined || !place) return undefined;

  const parsed = parseCommand(command, place);
  const checks = listProvingCommands(root, run);
  const granted = checks.filter(
    ({ scope, check, bound }) =>
      scope === workflow.scope && (state.exitChecks.includes(check) || (bound && policy.level !== 'none')),
  );
  const context = { place, checks, granted, created: run.created, scratchScripts, patchFollows };
  const shell = judgeCommand(policy, parsed, context);
  const { refusal } = shell;
  const safeguard = refusal ? undefined : applySafeguards(root, run, position, parsed, place);
  const isHeldBack = safeguard instanceof Refused;
  // Another tool may run its command anywhere, so only the host's own shell gives evidence.
  const { proves, checkout, note } = findProofs(isShell ? checks : [], parsed, place);
  const ruling: CommandRuling = {
    shell,
    proves,
    checkout,
    note,
    review: isHeldBack ? undefined : safeguard,
    onlyReads: () =>
      !judgeCommand(READ_ONLY_POLICY, parsed, { ...context, granted: [], scratchScripts: [] }).refusal,
    refusal: isHeldBack ? safeguard : refusal && new Refused(refusal.rule, refusal.why),
  };
  const { run_command } = state.definition;
  if (run_command && !ruling.refusal && !isStateCommand(position, action) && !ruling.onlyReads()) {
    const own = formatCode(renderStateCommand(run_command, position.frame.context));
    ruling.refusal = new Refused('allowed_commands', `Apart from reading, "${state.name}" runs only ${own}.`);
  }
  return ruling;
}
