import {
  gatherFacts,
  gatherProjectCommands,
  readConfig,
  errorMessage,
  readPrintedStatus,
  resolvePlace,
} from '@statewright/client';
import { readCommandReport } from '@statewright/client/tree';
import {
  describe,
  findTool,
  isEnforcing,
  needsTrees,
  type Call,
  type Facts,
  type Place,
  type RunSnapshot,
} from '@statewright/engine/internal';
import { randomUUID } from 'node:crypto';
import { collapseWhitespace, truncate } from '../text.ts';
import { LOCAL_TOOLS } from '../tools/index.ts';
import { MAX_OUTPUT_CHARS, type PreparedCall, type ToolResult } from '../tools/tool.ts';
import { OutsideWorkdirError } from '../tools/workdir.ts';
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

/** The working folder is the whole project, and there is no scratch space outside it. */
const resolveRunnerPlace = (root: string): Place => ({
  ...resolvePlace({ cwd: root }),
  root,
  worktrees: [],
  temp: [],
});

async function gatherRunnerFacts(call: Call, root: string): Promise<Facts> {
  const facts = gatherFacts(call, resolveRunnerPlace(root));
  const { command } = call.input;
  if (typeof command !== 'string') return facts;
  return {
    ...facts,
    project: await gatherProjectCommands(command, facts, readConfig(root).commands, process.env),
  };
}

function prepareCall(
  { tool, input }: Call,
  root: string,
  { allowed_commands, checks = [] }: RunSnapshot,
): PreparedCall | Error {
  try {
    const local = LOCAL_TOOLS.find(({ spec }) => spec.name === tool);
    const declared = [...allowed_commands, ...checks.flatMap(({ commands }) => commands)];
    return local?.prepare(input, root, declared) ?? new Error(`There is no tool "${tool}" here.`);
  } catch (error) {
    return error instanceof Error ? error : new Error(String(error));
  }
}

function emitToolResult(
  context: RunContext,
  name: string,
  ok: boolean,
  { output, exitCode, diff }: ToolResult,
): void {
  const shown = name === 'Bash' && output.length > 400 ? `…${output.slice(-399)}` : truncate(output);
  context.emit({ event: 'tool_result', name, result_preview: shown, ok, exit_code: exitCode, diff });
}

async function runLocalTool(context: RunContext, asked: Call): Promise<CallOutcome> {
  const { session, root, signal } = context;
  const view = currentSnapshot(session);
  const prepared = prepareCall(asked, root, view);
  if (prepared instanceof OutsideWorkdirError)
    return reportRefusal(context, asked.tool, { rule: 'outside_project', reason: prepared.message });
  // A call that cannot work is judged all the same, so that "not in this state" is what the model hears first.
  const call = {
    tool: truncate(asked.tool, 200),
    input: prepared instanceof Error ? asked.input : prepared.input,
  };
  const id = randomUUID();
  const facts = prepared instanceof Error ? resolveRunnerPlace(root) : await gatherRunnerFacts(call, root);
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
    const plainer = prepared instanceof Error && outcome.rule === 'unreadable';
    return reportRefusal(context, call.tool, plainer ? { ...outcome, reason: prepared.message } : outcome);
  }
  if (outcome.verdict !== 'allow') throw new Error(`A call got the verdict "${outcome.verdict}".`);

  const watch = session.run.calls.find((open) => open.id === id)?.watch?.kind;
  let [ok, result]: [boolean, ToolResult] = [false, { output: '' }];
  try {
    if (prepared instanceof Error) throw prepared;
    result =
      watch === 'undo'
        ? { output: await undoInWorkdir(context), exitCode: 0 }
        : await prepared.run({ env: outcome.env, signal });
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
    tests: watch && typeof command === 'string' ? readCommandReport(output, command, root) : undefined,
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
  return { told: [output, ...new Set([...outcome.notes, ...later])].join('\n'), ok };
}

/** Asks the engine about a call, and performs it if it is allowed. */
export async function performCall(context: RunContext, call: Call, echoed = false): Promise<CallOutcome> {
  const { session } = context;
  emitToolCall(context, call);
  if (call.tool === TRANSITION_TOOL) return performTransition(context, call.input, echoed);
  const offered = listOfferedTools(currentPosition(session).state, session.proxy?.tools);
  const proxied = call.tool.startsWith('mcp__') && offered.some(({ name }) => name === call.tool);
  if (!session.proxy || !proxied) return runLocalTool(context, call);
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
