import { blocks } from './entries.ts';
import { exposure } from './environment.ts';
import type { ShellPolicy } from './policy.ts';
import { selfProtection } from './protection.ts';
import { FORM, allSteps, isOpaque, roleOf, subject, type ParsedCommand, type Step } from './step.ts';
import type { CheckCommand, ShellRefusal, ShellContext, ShellRule, ShellRuling } from './types.ts';
import { Weighing } from './weighing.ts';
import { isWhole } from './witness.ts';
import { quote } from './words.ts';

function firstRefusal(
  rule: ShellRule,
  steps: readonly Step[],
  reason: (step: Step) => string | undefined,
): ShellRefusal {
  for (const step of steps) {
    const why = reason(step);
    if (why !== undefined) return { rule, why };
  }
  return undefined;
}

function blocking({ blocked }: ShellPolicy, step: Step): string | undefined {
  const entry = blocked.find((candidate) => blocks(candidate, step));
  if (entry) return `${subject(step)} is blocked in this state by the entry ${quote(entry.text)}.`;
  if (blocked.length === 0 || !isOpaque(step)) return undefined;
  return `${subject(step)} could run a blocked command. Write the command out in full.`;
}

/** Whether Codex takes this line for a patch and asks about it again as one: `[cd DIR &&] apply_patch <<EOF`. */
function isLonePatch({ steps }: ParsedCommand): boolean {
  const [last, before, more] = steps.toReversed();
  if (!last || more || roleOf(last) !== 'patch' || last.input === undefined) return false;
  const plain = steps.every(({ variables, touches }) => variables.length + touches.length === 0);
  const leads = !before || (before.words[0] === 'cd' && before.form === FORM.and);
  return plain && leads && last.form === '' && /^apply_?patch$/.test(last.written);
}

/** What the level and `allowed_commands` make of a line. */
function weigh(policy: ShellPolicy, parsed: ParsedCommand, context: ShellContext): ShellRuling {
  const unchanged: ShellRuling = { changes: false, files: [], unnamedFiles: false };
  if (context.patchFollows && isLonePatch(parsed)) return unchanged;
  const weighing = new Weighing(policy, parsed, context);
  for (const step of parsed.steps) weighing.weigh(step);
  let { refusal, ruling } = weighing;
  if (policy.level === 'none' && !weighing.sawGranted)
    refusal ??= { rule: 'shell', why: 'This state has no shell.' };
  const isLine = (check: CheckCommand): boolean => isWhole(parsed, check, context.place);
  if ((refusal || ruling.changes) && context.granted.some(isLine)) [refusal, ruling] = [undefined, unchanged];
  if (ruling.changes && context.checks.some(isLine)) ruling = unchanged;
  if (refusal) ruling.refusal = refusal;
  return ruling;
}

/** The verdict on one command line in one state. */
export function judgeCommand(policy: ShellPolicy, parsed: ParsedCommand, context: ShellContext): ShellRuling {
  const { problem } = parsed;
  const steps = allSteps(parsed.steps);
  const ruling = weigh(policy, parsed, context);
  if (problem) ruling.changes = true;
  const unrestricted =
    policy.level === 'any' && !policy.allowed && policy.blocked.length + policy.blockedEnv.length === 0;
  const refusal =
    (problem?.rule === 'limit' || !unrestricted ? problem : undefined) ??
    firstRefusal('protected', steps, (step) => selfProtection(step, context.place)) ??
    firstRefusal('blocked_commands', steps, (step) => blocking(policy, step)) ??
    exposure(policy.blockedEnv, parsed, steps);
  if (refusal) ruling.refusal = refusal;
  return ruling;
}
