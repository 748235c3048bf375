import { compileState } from '../language/compile-state.ts';
import type { Definition, StateCommand } from '../language/schema.ts';
import { DELIVER_EVENT } from '../language/workflow.ts';
import { renderStateCommand } from '../run/state-command.ts';
import { judgeCommand, parseCommand } from '../shell/index.ts';
import { SIMULATED_PLACE } from '../simulate/disk.ts';
import type { FindingCollector } from './findings.ts';
import type { StateGraph, StateNode } from './graph.ts';

const SAMPLE_ARGUMENT = 'sample argument';

function checkStateCommand(
  report: FindingCollector,
  { name, state }: StateNode,
  stateCommand: StateCommand,
  checkCommands: Set<string>,
): void {
  const at = ['states', name, 'run_command'];
  const bad = (message: string, hint: string): void => report.add('bad_command', at, message, hint);
  if (state.ask ?? state.output)
    bad(
      'A state runs a command, or waits for an answer or an output, not both.',
      'Split it into two states.',
    );
  else if (!state.always && !state.on?.[DELIVER_EVENT])
    bad('Nothing leads on once the command has run.', 'Add "always": [{"target": …}].');

  const args = stateCommand.args ?? [];
  const context = Object.fromEntries(args.map((field) => [field, SAMPLE_ARGUMENT]));
  const parsed = parseCommand(renderStateCommand(stateCommand, context), SIMULATED_PLACE);
  if (parsed.problem) return bad(parsed.problem.why, 'Write a whole Bash command line.');
  if (
    args.length > 0 &&
    !parsed.commands.some(({ words }) => words.lastIndexOf(SAMPLE_ARGUMENT) >= args.length)
  )
    return bad(
      'The fields in "args" would not become arguments of a program.',
      'End the command with the program that takes them, with no comment or operator after it.',
    );

  if (checkCommands.has(stateCommand.command)) return;
  const { shellPolicy } = compileState(
    name,
    state,
    () => ({ kind: 'all', of: [] }),
    () => false,
  );
  const { refusal } = judgeCommand(shellPolicy, parsed, {
    place: SIMULATED_PLACE,
    checks: [],
    granted: [],
    created: [],
  });
  if (refusal)
    report.add(
      'refused_command',
      at,
      `The state's own rules refuse its command. ${refusal.why}`,
      'Add Bash to "allowed_tools", and the command to "allowed_commands".',
    );
}

export function checkStateCommands(
  report: FindingCollector,
  { checks }: Definition,
  graph: StateGraph,
): void {
  const checkCommands = new Set(Object.values(checks ?? {}).flatMap(({ commands }) => commands ?? []));
  for (const node of graph.values())
    if (node.state.run_command && !node.final)
      checkStateCommand(report, node, node.state.run_command, checkCommands);
}
