import { refuseBlockedVariables } from './blocked-variables.ts';
import { listInvocations } from './checks/invocations.ts';
import { isExactlyCheck } from './checks/match.ts';
import { getPurpose } from './checks/normalize.ts';
import { isBlockedBy } from './entries.ts';
import type { ParsedCommand, SimpleCommand } from './model.ts';
import { PolicyEvaluator } from './policy-evaluator.ts';
import type { ShellPolicy } from './policy.ts';
import { listRevealedCommands } from './probes.ts';
import { explainTampering } from './protection.ts';
import { POSITION, flattenCommands, isOpaque, getRole, quoteCommand } from './simple-command.ts';
import { flattenWithTasks } from './tasks.ts';
import type { CheckCommand, ShellRefusal, ShellContext, ShellRule, ShellRuling } from './types.ts';
import { quoteText } from './words.ts';

function findFirstRefusal(
  rule: ShellRule,
  commands: readonly SimpleCommand[],
  reason: (command: SimpleCommand) => string | undefined,
): ShellRefusal {
  for (const command of commands) {
    const why = reason(command);
    if (why !== undefined) return { rule, why };
  }
  return undefined;
}

function explainBlocked(
  { blocked }: ShellPolicy,
  command: SimpleCommand,
  isTyped: boolean,
): string | undefined {
  const entry = blocked.find((candidate) => isBlockedBy(candidate, command));
  if (entry)
    return `${quoteCommand(command)} is blocked in this state by the entry ${quoteText(entry.text)}.`;
  if (!isTyped || !isOpaque(command)) return undefined;
  return `${quoteCommand(command)} could run a blocked command. Write the command out in full.`;
}

/** A blocked command is also found in the script of a task. Only what was typed has to be written out in full. */
function refuseBlockedCommands(
  policy: ShellPolicy,
  typed: readonly SimpleCommand[],
  revealed: readonly SimpleCommand[],
): ShellRefusal {
  if (policy.blocked.length === 0) return undefined;
  const isTyped = new Set(flattenCommands(typed));
  return findFirstRefusal('blocked_commands', flattenWithTasks([...typed, ...revealed]), (command) =>
    explainBlocked(policy, command, isTyped.has(command)),
  );
}

/** Whether Codex takes this line for a patch and asks about it again as one: `[cd DIR &&] apply_patch <<EOF`. */
function isLonePatch({ commands }: ParsedCommand): boolean {
  const [last, before, more] = commands.toReversed();
  if (!last || more || getRole(last) !== 'patch' || last.input === undefined) return false;
  const plain = commands.every(
    ({ variables, fileOperations }) => variables.length + fileOperations.length === 0,
  );
  const leads = !before || (before.words[0] === 'cd' && before.position === POSITION.and);
  return plain && leads && last.position === '' && /^apply_?patch$/.test(last.written);
}

/** Whether the line is `statewright undo`, at most behind a launcher or a `cd`, or in front of a filter. */
function isUndo(parsed: ParsedCommand): boolean {
  if (parsed.problem || !parsed.text.includes('undo')) return false;
  const [undo, more] = listInvocations(parsed).filter(
    ({ program, command }) =>
      command.effects.length + command.inner.length + command.fileOperations.length > 0 ||
      !(program === 'cd' || command.piped),
  );
  if (!undo || more || undo.variables.length > 0) return false;
  const writesNothing = [...undo.wrappers, undo.command].every(
    ({ fileOperations }) => fileOperations.length === 0,
  );
  return writesNothing && /^statewright(?:\.js)? undo$/.test(undo.command.canonical.join(' '));
}

/** What the level and `allowed_commands` make of a line, and of the commands that its code reveals. */
function evaluatePolicy(
  policy: ShellPolicy,
  parsed: ParsedCommand,
  revealed: readonly SimpleCommand[],
  context: ShellContext,
): ShellRuling {
  const unchanged: ShellRuling = { changes: false, files: [], unnamedFiles: false };
  if (context.patchFollows && isLonePatch(parsed)) return unchanged;
  const evaluator = new PolicyEvaluator(policy, parsed, context);
  for (const command of parsed.commands) evaluator.evaluate(command);
  for (const command of revealed) evaluator.evaluate(command);
  let { refusal, ruling } = evaluator;
  if (policy.level === 'none' && !evaluator.sawGranted)
    refusal ??= { rule: 'shell', why: 'This state has no shell.' };
  const isLine = (check: CheckCommand): boolean => isExactlyCheck(parsed, check, context.place);
  if ((refusal || ruling.changes) && context.granted.some(isLine)) [refusal, ruling] = [undefined, unchanged];
  if (ruling.changes && context.checks.some(isLine)) ruling = unchanged;
  if (refusal) ruling.refusal = refusal;
  if (!evaluator.runsChecks) return ruling;
  ruling.runsChecks = true;
  if (flattenCommands(parsed.commands).some((command) => getPurpose(command) === 'tests'))
    ruling.runsTests = true;
  return ruling;
}

/** The verdict on one command line in one state. */
export function judgeCommand(policy: ShellPolicy, parsed: ParsedCommand, context: ShellContext): ShellRuling {
  if (isUndo(parsed)) return { changes: true, files: [], unnamedFiles: false, isUndo: true };
  const { problem } = parsed;
  const commands = flattenCommands(parsed.commands);
  const revealed = policy.allowScripts ? listRevealedCommands(parsed) : [];
  const ruling = evaluatePolicy(policy, parsed, revealed, context);
  if (problem) ruling.changes = true;
  const unrestricted =
    policy.level === 'any' && !policy.allowed && policy.blocked.length + policy.blockedEnv.length === 0;
  const explain = (command: SimpleCommand): string | undefined => explainTampering(command, context.place);
  const refusal =
    (problem?.rule === 'limit' || !unrestricted ? problem : undefined) ??
    findFirstRefusal('protected', commands, explain) ??
    findFirstRefusal('protected', revealed, explain) ??
    refuseBlockedCommands(policy, parsed.commands, revealed) ??
    refuseBlockedVariables(policy.blockedEnv, parsed, commands);
  if (refusal) ruling.refusal = refusal;
  return ruling;
}
