import { errorMessage, readPrintedStatus } from '@statewright/client';
import {
  describe,
  findTool,
  isEnforcing,
  needsTrees,
  type Call,
  type RunSnapshot,
} from '@statewright/engine/internal';
import { randomUUID } from 'node:crypto';
import { collapseWhitespace, truncate } from '../text.ts';
import { MAX_OUTPUT_CHARS, type ToolResult } from '../tools/tool.ts';
import { findSandboxProblem, inWorkdir, runBash } from '../workdir/access.ts';
import { listEvents, listOfferedTools, TRANSITION_TOOL } from './offered-tools.ts';
import { reportRefusal, WAITING_FOR_APPROVAL, type CallOutcome } from './call-outcome.ts';
import { performTransition } from './transition.ts';
import { sendWithTrees, undoInWorkdir } from './working-tree.ts';
import {
  emitEngineEvents,
  currentPosition,
  currentSnapshot,
  currentVisitNumber,
  type RunContext,
} from './run-context.ts';

/** Gives the call its tool's standard name. A model that calls an event as if it were a tool means to send it. */
export function normalizeCall({ tool, input }: Call, view: RunSnapshot): Call {
  if (/^(statewright_)?transition$/i.test(tool)) return { tool: TRANSITION_TOOL, input };
  const known = findTool(tool)?.name;
  if (known === 'LS') return { tool: 'Glob', input: { ...input, pattern: '**' } };
  if (!known && listEvents(view).includes(tool))
    return { tool: TRANSITION_TOOL, input: { data: input, ...input, event: tool } };
  return { tool: known ?? tool, input };
}

export function emitToolCall({ emit }: RunContext, { tool, input }: Call): void {
  const args = JSON.stringify(input);
  const subject = [input.event, input.command, input.file_path, input.pattern, input.path].find(
    (value) => typeof value === 'string',
  );
  emit({
    event: 'tool_call',
    name: tool,
    args_preview: truncate(args),
    subject: truncate(collapseWhitespace(subject ?? args), 200),
  });
}

const listDeclaredCommands = ({ allowed_commands, checks = [], run_command }: RunSnapshot): string[] => [
  ...(run_command ? [run_command] : []),
  ...allowed_commands,
  ...checks.flatMap(({ commands }) => commands),
];

function emitToolResult(
  context: RunContext,
  name: string,
  ok: boolean,
  { output, exitCode, diff }: ToolResult,
): void {
  const shown = name === 'Bash' && output.length > 400 ? `…${output.slice(-399)}` : truncate(output);
  context.emit({ event: 'tool_result', name, result_preview: shown, ok, exit_code: exitCode, diff });
}

async function runLocalTool(context: RunContext, asked: Call, echoed: boolean): Promise<CallOutcome> {
  const { session, signal } = context;
  const view = currentSnapshot(session);
  // Thrown, so that the run is paused and a person reads what to install.
  const sandboxProblem = asked.tool === 'Bash' && findSandboxProblem(context);
  if (sandboxProblem) throw new Error(sandboxProblem);
  const declared = listDeclaredCommands(view);
  const { facts, problem, ...inspected } = await inWorkdir(context, 'inspectCall', asked, declared);
  if (problem?.leavesWorkdir)
    return reportRefusal(context, asked.tool, { rule: 'outside_project', reason: problem.message });
  // A call that cannot work is judged all the same, so that "not in this state" is what the model hears first.
  const call = { tool: truncate(asked.tool, 200), input: inspected.input };
  const id = randomUUID();
  const input = { type: 'call', id, call, facts } as const;
  const mayChangeFiles = needsTrees(session.workflow, session.run, describe(call, facts), session.actor);
  const { outcome } = await (mayChangeFiles ? sendWithTrees(context, input) : session.send(input));
  // A run that a person stopped while the model was thinking allows everything, so that verdict must not be acted on.
  if (!isEnforcing(session.run)) return { told: `The run is ${session.run.status}.`, ok: false };
  if (outcome.verdict === 'pending') {
    context.memory.held = asked;
    return WAITING_FOR_APPROVAL;
  }
  if (outcome.verdict !== 'allow' && 'rule' in outcome) {
    const plainer = problem && outcome.rule === 'unreadable';
    return reportRefusal(context, call.tool, plainer ? { ...outcome, reason: problem.message } : outcome);
  }
  if (outcome.verdict !== 'allow') throw new Error(`A call got the verdict "${outcome.verdict}".`);

  const watch = session.run.calls.find((open) => open.id === id)?.watch?.kind;
  let [ok, result]: [boolean, ToolResult] = [false, { output: '' }];
  try {
    if (problem) throw new Error(problem.message);
    if (echoed) throw new Error('echo runs no command.');
    if (watch === 'undo') result = { output: await undoInWorkdir(context), exitCode: 0 };
    else if (call.tool === 'Bash')
      result = await runBash(context, asked.input, { declared, env: outcome.env, signal });
    else result = await inWorkdir(context, 'runFileTool', asked, call.input);
    ok = true;
  } catch (error) {
    result.output = `Error: ${errorMessage(error)}`;
  }
  const { output, exitCode } = result;
  const visit = currentVisitNumber(session);
  const status = ok ? 'done' : 'failed';
  const { command } = call.input;
  const report = {
    type: 'result',
    id,
    status,
    exit_code: exitCode,
    output,
    output_bytes: Buffer.byteLength(output),
    tests:
      watch && typeof command === 'string'
        ? await inWorkdir(context, 'readTestReport', output, command)
        : undefined,
    printed_status: watch && typeof command === 'string' ? readPrintedStatus(output, command) : undefined,
  } as const;
  const step = await (watch
    ? sendWithTrees(context, report, { afterCheck: watch === 'check' })
    : session.send(report));
  signal.throwIfAborted();
  emitToolResult(context, call.tool, ok, result);
  emitEngineEvents(context, step, view.state);
  // After a move the notes speak of the next state, which may not share this conversation.
  const later = 'notes' in step.outcome && currentVisitNumber(session) === visit ? step.outcome.notes : [];
  return { told: [output, ...new Set([...outcome.notes, ...later])].join('\n'), ok, printed: result.printed };
}

/** Asks the engine about a call, and performs it if it is allowed. */
export async function performCall(context: RunContext, call: Call, echoed = false): Promise<CallOutcome> {
  const { session } = context;
  emitToolCall(context, call);
  if (call.tool === TRANSITION_TOOL) return performTransition(context, call.input, echoed);
  const offered = listOfferedTools(currentPosition(session).state, session.proxy?.tools);
  const proxied = call.tool.startsWith('mcp__') && offered.some(({ name }) => name === call.tool);
  if (!session.proxy || !proxied) return runLocalTool(context, call, echoed);
  const { output, ok } = await session.proxy.call(call, context.signal);
  if (session.run.pending?.kind === 'tool') {
    context.memory.held = call;
    return WAITING_FOR_APPROVAL;
  }
  const told =
    output.length > MAX_OUTPUT_CHARS
      ? `${output.slice(0, MAX_OUTPUT_CHARS)}\n[The rest is left out.]`
      : output;
  emitToolResult(context, call.tool, ok, { output: told });
  return { told, ok };
}
