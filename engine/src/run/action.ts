import { summarize } from '../calls/describe.ts';
import { findTool } from '../calls/tools.ts';
import type { Action } from '../calls/types.ts';
import { judge, type Ruling } from '../rules/action.ts';
import { proxyRefusal } from '../rules/tools.ts';
import { clip, plural } from '../words.ts';
import type { ActionInput } from './inputs.ts';
import type { Outcome, Rule } from './outcomes.ts';
import { positionOf, type Position } from './position.ts';
import { Refused } from './refused.ts';
import { governs, type OpenCall } from './run.ts';
import { tallied } from './tally.ts';
import type { Turn } from './turn.ts';
import { pending, requestApproval, standstill } from './waiting.ts';

const MOST_OPEN_CALLS = 64;
const MOST_READS = 32;

/** Observe mode leaves the gates, and what keeps the hook in place, as they are. */
const NEVER_WAIVED: Rule[] = ['waiting', 'status', 'protected'];

function allow({ run, notes }: Turn, { state }: Position, action: Action): Outcome & { verdict: 'allow' } {
  if (findTool(action.tool)?.kind !== 'shell') return { verdict: 'allow', notes };
  const env = { unset: state.blockedEnv, set: run.draft ? {} : state.envOverrides };
  return env.unset.length + Object.keys(env.set).length > 0
    ? { verdict: 'allow', notes, env }
    : { verdict: 'allow', notes };
}

function countRead(turn: Turn, { frame }: Position, { read }: Action): void {
  if (read?.range === undefined) return;
  const { path, range } = read;
  const { reads } = frame.counters;
  const before = reads.find((one) => one.path === path && one.range === range);
  const count = (before?.count ?? 0) + 1;
  frame.counters = {
    ...frame.counters,
    reads: [...reads.filter((one) => one !== before), { path, range, count }].slice(-MOST_READS),
  };
  if (count >= 3)
    turn.notes.push(
      `You have read this part of ${path} ${count} times, and it has not changed. Act on what you know.`,
    );
}

function countCall(turn: Turn, { state, frame }: Position): void {
  const calls = frame.counters.calls + 1;
  const limit = state.definition.max_iterations;
  frame.counters = { ...frame.counters, calls };
  if (limit != null && calls >= limit) {
    turn.notes.push(
      `That makes ${plural(calls, 'tool call')} in "${state.name}", which allows ${limit} (max_iterations). Transition next.`,
    );
  }
}

function keepOpen({ run }: Turn, call: OpenCall): void {
  const calls = [...run.calls.filter(({ id }) => id !== call.id), call];
  // Some hosts never report a result. A call that may still change files is the last to be forgotten.
  if (calls.length > MOST_OPEN_CALLS) {
    const harmless = calls.findIndex((one) => one !== call && (one.closed || !one.changes));
    calls.splice(Math.max(0, harmless), 1);
  }
  run.calls = calls;
}

function charge(turn: Turn, position: Position, { call: id, action }: ActionInput, ruling: Ruling): void {
  const { run, actor } = turn;
  const { frame, state } = position;
  const call: OpenCall = { id, hash: action.hash, actor, visit: frame.counters.visit };
  if (ruling.counted) {
    call.counted = true;
    countCall(turn, position);
  }
  if (ruling.changes) {
    call.changes = true;
    run.changes++;
  }
  if (ruling.files.length > 0) {
    call.files = ruling.files;
    call.creates = (action.edits ?? [])
      .filter(({ area, effect }) => area === 'project' && effect === 'create')
      .map(({ path }) => path);
    if (state.definition.max_files_per_state != null)
      frame.counters = { ...frame.counters, files: tallied(frame.counters.files, ruling.files) };
  }
  if (action.command !== undefined) call.command = clip(action.command);
  if (ruling.proves.length > 0) {
    call.proves = { since: run.changes, of: ruling.proves };
    call.cwd = action.place?.cwd;
  }
  if (ruling.note) turn.notes.push(ruling.note);
  countRead(turn, position, action);
  keepOpen(turn, call);
}

/** Refused calls are everyday, and returning one costs less than throwing it. */
export function act(turn: Turn, input: ActionInput): Outcome | Refused {
  const { root, run, actor } = turn;
  const { action } = input;
  const untrusted = action.proxied && proxyRefusal(run, action);
  if (untrusted) return untrusted;
  if (!governs(run)) return { verdict: 'allow', notes: [] };
  if (action.unreadable) return new Refused('unreadable', action.unreadable);

  const position = positionOf(root, run, actor);
  const earlier = run.calls.find(({ id, hash }) => id === input.call && hash === action.hash);
  const isRepeat = earlier?.visit === position.frame.counters.visit && !run.pending && !action.proxied;
  if (isRepeat && !(earlier.closed && (earlier.changes || position.state.needsApproval(action.tool))))
    return allow(turn, position, action);
  if (run.pending?.kind === 'tool' && run.pending.hash === action.hash) return pending(run.pending);

  const ruling = judge(root, run, position, action);
  const { refusal } = ruling;
  const grant = run.grants.find(({ hash }) => hash === action.hash);
  const observing = root.meta.mode === 'observe' && !action.proxied;
  const waived = refusal && observing && !NEVER_WAIVED.includes(refusal.rule);
  if (refusal && !waived && !grant?.overrides) return refusal;

  if (grant) run.grants = run.grants.filter((one) => one !== grant);
  else if (
    position.state.needsApproval(action.tool) ||
    (action.skill && position.state.needsApproval(action.skill))
  ) {
    const stopped = standstill(run, position);
    if (stopped) return stopped;
    const message = `Allow this call: ${summarize(action)}?`;
    return requestApproval(turn, position, { kind: 'tool', tool: action.tool, hash: action.hash, message });
  }

  charge(turn, position, input, ruling);
  const outcome = allow(turn, position, action);
  return waived ? { ...outcome, observed: { rule: refusal.rule, reason: refusal.why } } : outcome;
}
