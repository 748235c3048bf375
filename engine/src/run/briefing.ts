import { BRIEFED_LIMITS, listCommands, type LimitValues } from '../language/state-limits.ts';
import { DELIVER_EVENT, RETURN_TARGET, WITHDRAW_EVENT } from '../language/workflow.ts';
import { describeFieldType } from '../rules/fields.ts';
import type { ShellLevel } from '../shell/index.ts';
import { formatCode, formatList } from '../text.ts';
import type { RunSnapshot, TransitionSnapshot } from './snapshot.ts';
import { COMMAND_OUTPUT_FIELD } from './state-command.ts';

type Sentence = string | false | null | undefined | 0;

function joinSentences(sentences: Sentence[], gap = ' '): string {
  let text = '';
  for (const sentence of sentences) if (sentence) text += text ? gap + sentence : sentence;
  return text;
}

const SHELL_LEVEL_TEXT: Record<ShellLevel, string> = {
  none: 'No shell commands.',
  read: 'The shell may only read.',
  run: 'The shell may read, build, test and commit, but not change files.',
  edit: 'The shell may run programs, but not write content, destroy or publish.',
  any: '',
};

const describeShellLevel = ({ shell, allow_checks, allow_scripts }: RunSnapshot): string =>
  shell === 'read' && (allow_checks || allow_scripts)
    ? 'The shell may not change project files.'
    : SHELL_LEVEL_TEXT[shell];

/** Advice lists fewer commands because it follows every refusal, while a briefing is shown once per state. */
const MAX_COMMANDS_IN_BRIEFING = 40;
const MAX_COMMANDS_IN_ADVICE = 4;

/** Leaves out the commands that `describeChecks` lists, to save the model's tokens. */
function describeCommands({ allowed_commands, checks = [] }: RunSnapshot, maxItems: number): string {
  const others = allowed_commands.filter((entry) => !checks.some(({ commands }) => commands.includes(entry)));
  const named = others.length < allowed_commands.length ? ['those that run a check'] : [];
  return `Commands are limited to ${listCommands([...named, ...others.map(formatCode)], 'and', maxItems)}.`;
}

const REPEATED_LIMITS = BRIEFED_LIMITS.filter(([, limit]) => limit.repeatOnRefusal);
const OTHER_LIMITS = BRIEFED_LIMITS.filter(([, limit]) => !limit.repeatOnRefusal);

const describeLimitRows = (rows: typeof BRIEFED_LIMITS, values: LimitValues, maxItems: number): string =>
  joinSentences(
    rows.map(([field, { briefing }]) => values[field] != null && briefing?.(values[field], maxItems)),
  );

function describePermissions(snapshot: RunSnapshot, maxItems: number): string {
  const { allowed_tools: tools, disallowed_tools, allowed_commands, shell } = snapshot;
  const hasCommandList = shell !== 'none' && allowed_commands.length > 0;
  return joinSentences([
    tools && (tools.length > 0 ? `You can use ${formatList(tools, 'and', 20)}.` : 'No tools are allowed.'),
    disallowed_tools.length && `You cannot use ${formatList(disallowed_tools, 'or')}.`,
    hasCommandList ? describeCommands(snapshot, maxItems) : describeShellLevel(snapshot),
    describeLimitRows(REPEATED_LIMITS, snapshot, maxItems),
  ]);
}

function describeLimits(values: LimitValues): string {
  const amounts = BRIEFED_LIMITS.flatMap(([field, { amount }]) =>
    amount && values[field] != null ? amount(values[field]) : [],
  );
  return joinSentences([
    amounts.length && `Limits: ${formatList(amounts)}.`,
    describeLimitRows(OTHER_LIMITS, values, MAX_COMMANDS_IN_BRIEFING),
  ]);
}

function describeChecks({ checks = [] }: RunSnapshot, maxItems: number): string {
  return joinSentences(
    checks.map(({ name, commands, bound }) => {
      if (commands.length === 0) return undefined;
      const each = listCommands(commands.map(formatCode), bound ? 'and' : 'or', maxItems);
      const run =
        bound && commands.length > 1
          ? `${formatCode(`statewright check ${name}`)}, or each of ${each},`
          : each;
      return `For the check "${name}", run ${run} from the project root; only a whole run after the last change counts.`;
    }),
  );
}

function describeEvent({ event, target, when, requires_approval, fork, invoke }: TransitionSnapshot): string {
  const way = fork
    ? `forks into ${formatList(fork)}`
    : invoke
      ? `runs "${invoke}"`
      : target === RETURN_TARGET
        ? 'goes back'
        : `to ${target}`;
  return `${event} (${joinSentences([way, when && `if ${when}`, requires_approval && 'once a person approves'], ', ')})`;
}

function describeExits({ transitions, output }: RunSnapshot): string {
  const fields = Object.entries(output ?? {}).map(
    ([name, field]) => `${name} (${joinSentences([describeFieldType(field), field.description], ': ')})`,
  );
  return joinSentences([
    transitions.length &&
      `To go on, call the transition tool with ${formatList(transitions.map(describeEvent), 'or', 20)}.`,
    transitions.length && fields.length && `Its data must hold ${formatList(fields, 'and', 40)}.`,
  ]);
}

function describeFork({ fork }: RunSnapshot): Sentence {
  if (!fork) return undefined;
  const others = fork.branches.filter(
    ({ name, status, claimed }) => name !== fork.current_branch && status === 'active' && !claimed,
  );
  return joinSentences([
    `You are in the branch "${fork.current_branch}".`,
    others.length &&
      `Still open: ${formatList(others.map(({ name }) => name))}. They follow in turn, or a subagent can take one with load_workflow {name, branch}.`,
  ]);
}

function describeInactiveRun({ status, state, held, question, transitions }: RunSnapshot): Sentence {
  if (status === 'active') return undefined;
  if (status === 'paused')
    return `The run is paused in "${state}", and its rules are off until it is resumed.`;
  if (held)
    return `The run failed in "${state}". It is locked, so you can only read until the person's next prompt.`;
  if (status !== 'waiting')
    return `The run ${status === 'abandoned' ? 'was abandoned' : status} in "${state}". The workflow's rules are off.`;
  return question && transitions[0]?.event !== WITHDRAW_EVENT
    ? `The run waits for a person to answer: ${question.text}`
    : `The run waits in "${state}" for a person's approval. Until then you can only read; ${WITHDRAW_EVENT} takes the request back.`;
}

/** What follows a refusal: what is allowed now, and the events that lead on. */
export const formatAdvice = (
  snapshot: RunSnapshot,
  withTools: boolean,
  mostCommands = MAX_COMMANDS_IN_ADVICE,
): string =>
  describeInactiveRun(snapshot) ||
  joinSentences([
    withTools && describePermissions(snapshot, mostCommands),
    describeChecks(snapshot, mostCommands),
    describeExits(snapshot),
  ]);

/** A state's instructions, rules and exits, in short prose for the model. */
export function formatBriefing(snapshot: RunSnapshot): string {
  const { state, subflow, instructions, interrupt_handler: handler } = snapshot;
  const inactive = describeInactiveRun(snapshot);
  if (inactive)
    return joinSentences(
      [inactive, snapshot.is_final && snapshot.status !== 'abandoned' && instructions],
      '\n',
    );
  return joinSentences(
    [
      joinSentences([
        `You are in the state "${state}"${subflow ? ` of "${subflow}"` : ''}.`,
        handler &&
          `It handles the interrupt "${handler.name}"; then you return to "${handler.return_state}".`,
        describeFork(snapshot),
      ]),
      instructions,
      snapshot.run_command &&
        `Run exactly ${formatCode(snapshot.run_command)}. Whatever its result, then send ${DELIVER_EVENT} with what it printed as "${COMMAND_OUTPUT_FIELD}" in the data.`,
      snapshot.direct_execution && 'Hand this state to the runner with the run_agent tool.',
      joinSentences([
        describePermissions(snapshot, MAX_COMMANDS_IN_BRIEFING),
        describeLimits(snapshot),
        snapshot.mode && 'These rules are only observed, not enforced.',
      ]),
      describeChecks(snapshot, MAX_COMMANDS_IN_BRIEFING),
      describeExits(snapshot),
    ],
    '\n',
  );
}
