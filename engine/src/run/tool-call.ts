import { summarizeAction } from '../calls/describe.ts';
import { findTool } from '../calls/tools.ts';
import type { Action } from '../calls/types.ts';
import type { Workflow } from '../language/workflow.ts';
import { judgeCall, type CallRuling } from '../rules/call.ts';
import { checkProxiedCall } from '../rules/tools.ts';
import { truncate, formatCount, formatList } from '../text.ts';
import type { ActionInput } from './inputs.ts';
import type { Outcome, RefusalRule } from './outcomes.ts';
import { getPosition, type Position } from './position.ts';
import { Refused } from './refused.ts';
import { isEnforcing, type OpenCall, type Run } from './run.ts';
import { isStateCommand } from './state-command.ts';
import { addToTally } from './tally.ts';
import type { StepDraft } from './draft.ts';
import { reportPending, requestApproval, getReadOnlyRefusal } from './waiting.ts';

const MAX_OPEN_CALLS = 64;
const MAX_TRACKED_READS = 32;
const MAX_SCRATCH_SCRIPTS = 32;

/** Observe mode still enforces waiting for a person, and still protects the hook's own settings. */
const NEVER_WAIVED: RefusalRule[] = ['waiting', 'status', 'protected'];

function allowCall(
  { run, notes }: StepDraft,
  { state }: Position,
  action: Action,
): Outcome & { verdict: 'allow' } {
  if (findTool(action.tool)?.kind !== 'shell') return { verdict: 'allow', notes };
  const env = { unset: state.blockedEnv, set: run.draft ? {} : state.envOverrides };
  return env.unset.length + Object.keys(env.set).length > 0
    ? { verdict: 'allow', notes, env }
    : { verdict: 'allow', notes };
}

function countRead(draft: StepDraft, { frame }: Position, { read }: Action): void {
  // A file elsewhere may change unseen, as the output of a background command does.
  if (read?.range === undefined || read.area !== 'project') return;
  const { path, range } = read;
  const { reads } = frame.counters;
  const before = reads.find((one) => one.path === path && one.range === range);
  const count = (before?.count ?? 0) + 1;
  frame.counters = {
    ...frame.counters,
    reads: [...reads.filter((one) => one !== before), { path, range, count }].slice(-MAX_TRACKED_READS),
  };
  if (count >= 3)
    draft.notes.push(
      `You have read this part of ${path} ${count} times, and it has not changed. Act on what you know.`,
    );
}

function countCall(draft: StepDraft, { state, frame }: Position): void {
  const calls = frame.counters.calls + 1;
  const limit = state.definition.max_iterations;
  frame.counters = { ...frame.counters, calls };
  if (limit != null && calls >= limit) {
    draft.notes.push(
      `That makes ${formatCount(calls, 'tool call')} in "${state.name}", which allows ${limit} (max_iterations). Transition next.`,
    );
  }
}

function trackOpenCall({ run }: StepDraft, call: OpenCall): void {
  const calls = [...run.calls.filter(({ id }) => id !== call.id), call];
  // Some hosts never report a result, so the list needs a bound. Calls that may still change files are dropped last.
  if (calls.length > MAX_OPEN_CALLS) {
    const dropIndex = calls.findIndex((one) => one !== call && (one.closed || !(one.changes ?? one.watch)));
    calls.splice(Math.max(0, dropIndex), 1);
  }
  run.calls = calls;
}

function recordScratchScripts({ run, notes }: StepDraft, paths: string[]): void {
  const added = paths.filter((path) => !run.scratchScripts?.includes(path));
  if (added.length === 0) return;
  run.scratchScripts = [...(run.scratchScripts ?? []), ...added].slice(-MAX_SCRATCH_SCRIPTS);
  notes.push(
    `Delete ${formatList(added.map((path) => truncate(path)))} before the last run of the tests, unless it should stay in the project.`,
  );
}

/** Counts a call against the state's limits at once, because some hosts never report its result. */
function recordAllowedCall(
  draft: StepDraft,
  position: Position,
  { call: id, action, trees }: ActionInput,
  ruling: CallRuling,
  isExempt: boolean,
): void {
  const { run, actor } = draft;
  const { frame, state } = position;
  const call: OpenCall = { id, hash: action.hash, actor, visit: frame.counters.visit };
  if (ruling.counted) {
    call.counted = true;
    countCall(draft, position);
  }
  const watch = trees && ruling.watch;
  // Tests and a linter may run side by side, since the tree shows whether either changed anything.
  if (ruling.changes && watch?.kind !== 'check') {
    call.changes = true;
    run.changes++;
  }
  if (watch) call.watch = { ...watch, since: run.changes, ...(isExempt && { exempt: true }) };
  if (ruling.files.length > 0) {
    call.files = ruling.files;
    call.creates = (action.edits ?? [])
      .filter(({ area, effect }) => area === 'project' && effect === 'create')
      .map(({ path }) => path);
    if (state.definition.max_files_per_state != null)
      frame.counters = { ...frame.counters, files: addToTally(frame.counters.files, ruling.countedFiles) };
  }
  recordScratchScripts(draft, ruling.scratchScripts);
  if (action.command !== undefined) call.command = truncate(action.command);
  if (isStateCommand(position, action)) call.isStateCommand = true;
  if (ruling.proves.length > 0) {
    call.proves = { since: run.changes, of: ruling.proves, ...(trees && { root: ruling.checkout }) };
    call.cwd = action.place?.cwd;
  }
  if (ruling.note) draft.notes.push(ruling.note);
  countRead(draft, position, action);
  trackOpenCall(draft, call);
}

/** Refusals are returned here and not thrown, because they are common and throwing is slow. */
export function applyToolCall(draft: StepDraft, input: ActionInput): Outcome | Refused {
  const { root, run, actor } = draft;
  const { action } = input;
  const proxyRefusal = action.proxied && checkProxiedCall(run, action);
  if (proxyRefusal) return proxyRefusal;
  if (!isEnforcing(run)) return { verdict: 'allow', notes: [] };
  if (action.unreadable) return new Refused('unreadable', action.unreadable);

  const position = getPosition(root, run, actor);
  // A host may send the same call twice. The repeat is allowed and not counted again, unless the first has ended and
  // running it again could change files or would need a new approval.
  const earlier = run.calls.find(({ id, hash }) => id === input.call && hash === action.hash);
  const isRepeat = earlier?.visit === position.frame.counters.visit && !run.pending && !action.proxied;
  if (isRepeat && !(earlier.closed && (earlier.changes || position.state.needsApproval(action.tool))))
    return allowCall(draft, position, action);
  if (run.pending?.kind === 'tool' && run.pending.hash === action.hash) return reportPending(run.pending);

  const ruling = judgeCall(root, run, position, action);
  const { refusal } = ruling;
  const { visit } = position.frame.counters;
  const grant = run.grants.find((one) => one.hash === action.hash && (one.visit ?? visit) === visit);
  const observing = root.meta.mode === 'observe' && !action.proxied;
  const waived = refusal && observing && !NEVER_WAIVED.includes(refusal.rule);
  if (refusal && !waived && !grant?.overrides) return refusal;

  const { review } = ruling;
  // An approval covers the concerns that the person saw, and none that came after it.
  if (grant && (grant.overrides || !review?.concerns.length))
    run.grants = run.grants.filter((one) => one !== grant);
  else if (
    review ||
    position.state.needsApproval(action.tool) ||
    (action.skill && position.state.needsApproval(action.skill))
  ) {
    const readOnlyRefusal = getReadOnlyRefusal(run, position);
    if (readOnlyRefusal) return readOnlyRefusal;
    return requestApproval(draft, position, {
      kind: 'tool',
      tool: action.tool,
      hash: action.hash,
      message: `Allow this call: ${summarizeAction(action)}? ${review?.why ?? ''}`.trimEnd(),
      ...(review?.concerns.length && { concerns: review.concerns }),
    });
  }

  recordAllowedCall(draft, position, input, ruling, observing || !!grant || ruling.watch?.kind === 'undo');
  const outcome = allowCall(draft, position, action);
  return waived ? { ...outcome, observed: { rule: refusal.rule, reason: refusal.why } } : outcome;
}

/** Whether the working tree must be observed before this call is judged. A call that only reads costs nothing. */
export function needsTrees(root: Workflow, run: Run, action: Action, actor?: string): boolean {
  if (!isEnforcing(run) || run.held || action.unreadable) return false;
  return !!run.pending || !!judgeCall(root, run, getPosition(root, run, actor), action).watch;
}
