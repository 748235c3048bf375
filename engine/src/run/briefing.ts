import { RETURN, WITHDRAW } from '../language/workflow.ts';
import { fieldType } from '../rules/fields.ts';
import type { ShellLevel } from '../shell/index.ts';
import { code, list, plural } from '../words.ts';
import type { Snapshot, TransitionSnapshot } from './snapshot.ts';

type Sentence = string | false | null | undefined | 0;
const prose = (sentences: Sentence[], gap = ' '): string => sentences.filter(Boolean).join(gap);

const SHELL: Record<ShellLevel, string> = {
  none: 'No shell commands.',
  read: 'The shell may only read.',
  run: 'The shell may read, build, test and commit, but not change files.',
  edit: 'The shell may run programs, but not write content, destroy or publish.',
  any: '',
};

/** A briefing comes once a state, and a refusal may come at every call. */
const BRIEFED_COMMANDS = 40;
const ADVISED_COMMANDS = 4;

const commandList = (commands: string[], joint: string, most: number): string =>
  list(commands, joint, most) + (commands.length > most ? ' (the get_state tool lists them all)' : '');

/** Leaves out what the sentence on checks is about to list, since the model pays for every word. */
function commandsText({ allowed_commands, checks = [] }: Snapshot, most: number): string {
  const others = allowed_commands.filter((entry) => !checks.some(({ commands }) => commands.includes(entry)));
  const named = others.length < allowed_commands.length ? ['those that run a check'] : [];
  return `Commands are limited to ${commandList([...named, ...others.map(code)], 'and', most)}.`;
}

function allowedText(view: Snapshot, most: number): string {
  const {
    allowed_tools: tools,
    disallowed_tools,
    allowed_commands,
    blocked_commands,
    allowed_paths,
    blocked_paths,
  } = view;
  const limited = view.shell !== 'none' && allowed_commands.length > 0;
  return prose([
    tools && (tools.length > 0 ? `You can use ${list(tools, 'and', 20)}.` : 'No tools are allowed.'),
    disallowed_tools.length && `You cannot use ${list(disallowed_tools, 'or')}.`,
    limited ? commandsText(view, most) : SHELL[view.shell],
    blocked_commands?.length && `Never run ${commandList(blocked_commands.map(code), 'or', most)}.`,
    allowed_paths && `Edit only ${list(allowed_paths.map(code)) || 'scratch files'}.`,
    blocked_paths?.length && `Do not edit ${list(blocked_paths.map(code), 'or')}.`,
  ]);
}

function limitsText(view: Snapshot): string {
  const limits = [
    view.max_iterations !== null && plural(view.max_iterations, 'tool call'),
    view.max_edit_lines !== undefined && `${plural(view.max_edit_lines, 'line')} an edit`,
    view.max_files_per_state !== undefined && `${plural(view.max_files_per_state, 'file')} edited`,
  ].filter((limit) => limit !== false);
  return prose([
    limits.length && `Limits: ${list(limits)}.`,
    view.approve_tools?.length && `A person approves each call of ${list(view.approve_tools)}.`,
    view.blocked_env.length && `Commands cannot see ${list(view.blocked_env, 'or')}.`,
  ]);
}

function checksText({ checks = [] }: Snapshot, most: number): string {
  return prose(
    checks.map(({ name, commands, bound }) => {
      const each = commandList(commands.map(code), bound ? 'and' : 'or', most);
      const run =
        bound && commands.length > 1 ? `${code(`statewright check ${name}`)}, or each of ${each},` : each;
      return `For the check "${name}", run ${run} at the project root, with no pipe or chain; only a result seen after the last change counts.`;
    }),
  );
}

function eventText({ event, target, when, requires_approval, fork, invoke }: TransitionSnapshot): string {
  const way = fork
    ? `forks into ${list(fork)}`
    : invoke
      ? `runs "${invoke}"`
      : target === RETURN
        ? 'goes back'
        : `to ${target}`;
  return `${event} (${prose([way, when && `if ${when}`, requires_approval && 'once a person approves'], ', ')})`;
}

function exitsText({ transitions, output }: Snapshot): string {
  const fields = Object.entries(output ?? {}).map(
    ([name, field]) => `${name} (${prose([fieldType(field), field.description], ': ')})`,
  );
  return prose([
    transitions.length &&
      `To go on, call the transition tool with ${list(transitions.map(eventText), 'or', 20)}.`,
    transitions.length && fields.length && `Its data must hold ${list(fields, 'and', 40)}.`,
  ]);
}

function forkText({ fork }: Snapshot): Sentence {
  if (!fork) return undefined;
  const others = fork.branches.filter(
    ({ name, status, claimed }) => name !== fork.current_branch && status === 'active' && !claimed,
  );
  return prose([
    `You are in the branch "${fork.current_branch}".`,
    others.length &&
      `Still open: ${list(others.map(({ name }) => name))}. They follow in turn, or a subagent can take one with load_workflow {name, branch}.`,
  ]);
}

function standstillText({ status, state, held, question, transitions }: Snapshot): Sentence {
  if (status === 'active') return undefined;
  if (status === 'paused')
    return `The run is paused in "${state}", and its rules are off until it is resumed.`;
  if (held)
    return `The run failed in "${state}". It is locked, so you can only read until the person's next prompt.`;
  if (status !== 'waiting')
    return `The run ${status === 'abandoned' ? 'was abandoned' : status} in "${state}". The workflow's rules are off.`;
  return question && transitions[0]?.event !== WITHDRAW
    ? `The run waits for a person to answer: ${question.text}`
    : `The run waits in "${state}" for a person's approval. Until then you can only read; ${WITHDRAW} takes the request back.`;
}

/** What follows a refusal: what is allowed now, and the events that lead on. */
export const advice = (view: Snapshot, withTools: boolean, mostCommands = ADVISED_COMMANDS): string =>
  standstillText(view) ||
  prose([withTools && allowedText(view, mostCommands), checksText(view, mostCommands), exitsText(view)]);

/** A state's instructions, rules and exits, in short prose for the model. */
export function briefing(view: Snapshot): string {
  const { state, subflow, instructions, interrupt_handler: handler } = view;
  const standstill = standstillText(view);
  if (standstill)
    return prose([standstill, view.is_final && view.status !== 'abandoned' && instructions], '\n');
  return prose(
    [
      prose([
        `You are in the state "${state}"${subflow ? ` of "${subflow}"` : ''}.`,
        handler &&
          `It handles the interrupt "${handler.name}"; then you return to "${handler.return_state}".`,
        forkText(view),
      ]),
      instructions,
      view.direct_execution && 'Hand this state to the runner with the run_agent tool.',
      prose([
        allowedText(view, BRIEFED_COMMANDS),
        limitsText(view),
        view.mode && 'These rules are only observed, not enforced.',
      ]),
      checksText(view, BRIEFED_COMMANDS),
      exitsText(view),
    ],
    '\n',
  );
}
