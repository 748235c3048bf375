import { gatherFacts, errorMessage, resolvePlace } from '@statewright/client';
import { findTool, isEnforcing, type Call, type Place, type RunSnapshot } from '@statewright/engine/internal';
import { randomUUID } from 'node:crypto';
import { oneLine, preview } from '../text.ts';
import { LOCAL_TOOLS } from '../tools/index.ts';
import { OUTPUT_CHARS, type Prepared, type ToolResult } from '../tools/tool.ts';
import { OutsideError } from '../tools/workdir.ts';
import { eventsOf, toolsOf, TRANSITION } from './offer.ts';
import { blocked, WAITING, type Performed } from './performed.ts';
import { transition } from './transition.ts';
import { announce, hereIn, viewOf, visitOf, type Work } from './work.ts';

/** The call under the registry's name. A model that calls an event as if it were a tool means to send it. */
export function normalized({ tool, input }: Call, view: RunSnapshot): Call {
  if (/^(statewright_)?transition$/i.test(tool)) return { tool: TRANSITION, input };
  const known = findTool(tool)?.name;
  if (known === 'LS') return { tool: 'Glob', input: { ...input, pattern: '**' } };
  if (!known && eventsOf(view).includes(tool))
    return { tool: TRANSITION, input: { data: input, ...input, event: tool } };
  return { tool: known ?? tool, input };
}

export function announceCall({ emit }: Work, { tool, input }: Call): void {
  const args = JSON.stringify(input);
  const subject = [input.event, input.command, input.file_path, input.pattern, input.path].find(
    (value) => typeof value === 'string',
  );
  emit({
    event: 'tool_call',
    name: tool,
    args_preview: preview(args),
    subject: preview(oneLine(subject ?? args), 200),
  });
}

/** The working folder is the whole project, and there is no scratch space outside it. */
const placeIn = (root: string): Place => ({ ...resolvePlace({ cwd: root }), root, worktrees: [], temp: [] });

function prepare(
  { tool, input }: Call,
  root: string,
  { allowed_commands, checks = [] }: RunSnapshot,
): Prepared | Error {
  try {
    const local = LOCAL_TOOLS.find(({ spec }) => spec.name === tool);
    const declared = [...allowed_commands, ...checks.flatMap(({ commands }) => commands)];
    return local?.prepare(input, root, declared) ?? new Error(`There is no tool "${tool}" here.`);
  } catch (error) {
    return error instanceof Error ? error : new Error(String(error));
  }
}

function reportResult(work: Work, name: string, ok: boolean, { output, exitCode, diff }: ToolResult): void {
  const shown = name === 'Bash' && output.length > 400 ? `…${output.slice(-399)}` : preview(output);
  work.emit({ event: 'tool_result', name, result_preview: shown, ok, exit_code: exitCode, diff });
}

async function useTool(work: Work, asked: Call): Promise<Performed> {
  const { session, root, signal } = work;
  const view = viewOf(session);
  const prepared = prepare(asked, root, view);
  if (prepared instanceof OutsideError)
    return blocked(work, asked.tool, { rule: 'outside_project', reason: prepared.message });
  // A call that cannot work is judged all the same, so that "not in this state" is what the model hears first.
  const call = {
    tool: preview(asked.tool, 200),
    input: prepared instanceof Error ? asked.input : prepared.input,
  };
  const id = randomUUID();
  const facts = prepared instanceof Error ? placeIn(root) : gatherFacts(call, placeIn(root));
  const { outcome } = await session.send({ type: 'call', id, call, facts });
  // A run that a person stopped while the model was thinking has no rules left, so its verdict is worth nothing.
  if (!isEnforcing(session.run)) return { told: `The run is ${session.run.status}.`, ok: false };
  if (outcome.verdict === 'pending') {
    work.memory.held = asked;
    return WAITING;
  }
  if (outcome.verdict !== 'allow' && 'rule' in outcome) {
    const plainer = prepared instanceof Error && outcome.rule === 'unreadable';
    return blocked(work, call.tool, plainer ? { ...outcome, reason: prepared.message } : outcome);
  }
  if (outcome.verdict !== 'allow') throw new Error(`A call got the verdict "${outcome.verdict}".`);

  let [ok, result]: [boolean, ToolResult] = [false, { output: '' }];
  try {
    if (prepared instanceof Error) throw prepared;
    [ok, result] = [true, await prepared.run({ env: outcome.env, signal })];
  } catch (error) {
    result.output = `Error: ${errorMessage(error)}`;
  }
  const { output, exitCode } = result;
  const visit = visitOf(session);
  const status = ok ? 'done' : 'failed';
  const taken = await session.send({
    type: 'result',
    id,
    status,
    exit_code: exitCode,
    output,
    output_bytes: Buffer.byteLength(output),
  });
  signal.throwIfAborted();
  reportResult(work, call.tool, ok, result);
  announce(work, taken, view.state);
  // After a move the notes speak of the next state, which may not share this conversation.
  const later = 'notes' in taken.outcome && visitOf(session) === visit ? taken.outcome.notes : [];
  return { told: [output, ...new Set([...outcome.notes, ...later])].join('\n'), ok };
}

/** Has the call judged and, if it may, makes it. */
export async function perform(work: Work, call: Call, echoed = false): Promise<Performed> {
  const { session } = work;
  announceCall(work, call);
  if (call.tool === TRANSITION) return transition(work, call.input, echoed);
  const offered = toolsOf(hereIn(session).state, session.proxy?.tools);
  const proxied = call.tool.startsWith('mcp__') && offered.some(({ name }) => name === call.tool);
  if (!session.proxy || !proxied) return useTool(work, call);
  const { output, ok } = await session.proxy.call(call, work.signal);
  if (session.run.pending?.kind === 'tool') {
    work.memory.held = call;
    return WAITING;
  }
  const told =
    output.length > OUTPUT_CHARS ? `${output.slice(0, OUTPUT_CHARS)}\n[The rest is left out.]` : output;
  reportResult(work, call.tool, ok, { output: told });
  return { told, ok };
}
