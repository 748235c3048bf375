import { refuseBlockedVariables } from './blocked-variables.ts';
import { isExactlyCheck } from './check-match.ts';
import { isBlockedBy } from './entries.ts';
import type { ParsedCommand, SimpleCommand } from './model.ts';
import { PolicyEvaluator } from './policy-evaluator.ts';
import type { ShellPolicy } from './policy.ts';
import { explainTampering } from './protection.ts';
import { POSITION, flattenCommands, isOpaque, getRole, quoteCommand } from './simple-command.ts';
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

function explainBlocked({ blocked }: ShellPolicy, command: SimpleCommand): string | undefined {
  const entry = blocked.find((candidate) => isBlockedBy(candidate, command));
  if (entry)
    return `${quoteCommand(command)} is blocked in this state by the entry ${quoteText(entry.text)}.`;
  if (blocked.length === 0 || !isOpaque(command)) return undefined;
  return `${quoteCommand(command)} could run a blocked command. Write the command out in full.`;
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

/** What the level and `allowed_commands` make of a line. */
function evaluatePolicy(policy: ShellPolicy, parsed: ParsedCommand, context: ShellContext): ShellRuling {
  const unchanged: ShellRuling = { changes: false, files: [], unnamedFiles: false };
  if (context.patchFollows && isLonePatch(parsed)) return unchanged;
  const evaluator = new PolicyEvaluator(policy, parsed, context);
  for (const command of parsed.commands) evaluator.evaluate(command);
  let { refusal, ruling } = evaluator;
  if (policy.level === 'none' && !evaluator.sawGranted)
    refusal ??= { rule: 'shell', why: 'This state has no shell.' };
  const isLine = (check: CheckCommand): boolean => isExactlyCheck(parsed, check, context.place);
  if ((refusal || ruling.changes) && context.granted.some(isLine)) [refusal, ruling] = [undefined, unchanged];
  if (ruling.changes && context.checks.some(isLine)) ruling = unchanged;
  if (refusal) ruling.refusal = refusal;
  return ruling;
}

/** The verdict on one command line in one state. */
export function judgeCommand(policy: ShellPolicy, parsed: ParsedCommand, context: ShellContext): ShellRuling {
  const { problem } = parsed;
  const commands = flattenCommands(parsed.commands);
  const ruling = evaluatePolicy(policy, parsed, context);
  if (problem) ruling.changes = true;
  const unrestricted =
    policy.level === 'any' && !policy.allowed && policy.blocked.length + policy.blockedEnv.length === 0;
  const refusal =
    (problem?.rule === 'limit' || !unrestricted ? problem : undefined) ??
    findFirstRefusal('protected', commands, (command) => explainTampering(command, context.place)) ??
    findFirstRefusal('blocked_commands', commands, (command) => explainBlocked(policy, command)) ??
    refuseBlockedVariables(policy.blockedEnv, parsed, commands);
  if (refusal) ruling.refusal = refusal;
  return ruling;
}
