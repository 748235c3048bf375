import { enterState } from './enter.ts';
import type { ResultInput } from './inputs.ts';
import { settleRun } from './moves.ts';
import type { Outcome } from './outcomes.ts';
import { getPosition, listActiveFrames, type BoundFrame } from './position.ts';
import { isFinished, type VisitCounters, type OpenCall } from './run.ts';
import { recordEvidence } from './record-evidence.ts';
import { closeApproval, voidApproval } from './status.ts';
import { addToTally } from './tally.ts';
import { reportMove, bindRootFrame, reportStay, type StepDraft } from './draft.ts';

const MAX_CLOSED_CALLS = 4;
const MAX_RECENT_COMMANDS = 20;
const MAX_TRACKED_FILES = 1000;

/** Updates the counters of the visit in which a call was made, if that visit goes on or is only interrupted. */
function updateCounters(
  draft: StepDraft,
  visit: number,
  update: (counters: VisitCounters, bound: BoundFrame) => VisitCounters,
): void {
  for (const bound of listActiveFrames(bindRootFrame(draft))) {
    const { counters, interrupted } = bound.frame;
    if (counters.visit === visit) bound.frame.counters = update(counters, bound);
    else if (interrupted?.counters.visit === visit)
      bound.frame.interrupted = { ...interrupted, counters: update(interrupted.counters, bound) };
  }
}

function closeCall({ run }: StepDraft, call: OpenCall): void {
  const { id, hash, actor, visit, changes } = call;
  const others = run.calls.filter((one) => one !== call);
  const closed = [
    ...others.filter((one) => one.closed),
    { id, hash, actor, visit, ...(changes && { changes }), closed: true as const },
  ];
  run.calls = [...closed.slice(-MAX_CLOSED_CALLS), ...others.filter((one) => !one.closed)];
}

function countOutput(draft: StepDraft, call: OpenCall, bytes: number): void {
  updateCounters(draft, call.visit, (counters, { workflow, frame }) => {
    const outputBytes = counters.outputBytes + bytes;
    const budget = workflow.states.get(frame.state)?.definition.context_budget_bytes;
    if (budget && counters === frame.counters && outputBytes >= budget * 0.9) {
      draft.notes.push(
        `Tool output in "${frame.state}" is at ${outputBytes} of ${budget} bytes (context_budget_bytes). Read less, and move on soon.`,
      );
    }
    return { ...counters, outputBytes };
  });
}

/** A repeated read is worth a remark only while the file is unchanged. */
function forgetReads(draft: StepDraft, call: OpenCall): void {
  const editsOnly = call.command === undefined ? call.files : undefined;
  for (const { frame } of listActiveFrames(bindRootFrame(draft))) {
    const reads = frame.counters.reads.filter(({ path }) => editsOnly && !editsOnly.includes(path));
    frame.counters = { ...frame.counters, reads };
  }
}

/** A call counts as a change when it is allowed and again when it ends, so a check that overlapped it proves nothing. */
function countChange(draft: StepDraft, call: OpenCall, isObserved: boolean): void {
  const { run } = draft;
  run.changes++;
  forgetReads(draft, call);
  if (isObserved) run.observedAt = run.changes;
  else if (run.pending?.kind === 'transition') voidApproval(draft);
}

/** If a file matches an interrupt, moves the actor that edited it to the handler. Returns the state that it left. */
function triggerInterrupt(draft: StepDraft, call: OpenCall, files: string[]): string | undefined {
  const position = getPosition(draft.root, draft.run, call.actor);
  const { workflow, frame, state } = position;
  if (frame.interrupted || frame.ended || draft.run.status === 'paused' || isFinished(draft.run))
    return undefined;
  const found = workflow.interrupts.find(
    ({ matches, target }) => target !== state.name && files.some(matches),
  );
  if (!found) return undefined;

  const interrupted = { name: found.name, state: state.name, counters: frame.counters };
  closeApproval(draft, 'voided');
  draft.notes.push(`Changing ${files.find(found.matches)} set off the interrupt "${found.name}".`);
  enterState(draft, position, found.target, { from: state.name, by: 'code', interrupt: found.name });
  frame.interrupted = interrupted;
  settleRun(draft);
  return state.name;
}

const mergePaths = (known: readonly string[], more: string[]): string[] =>
  [...new Set([...known, ...more])].slice(0, MAX_TRACKED_FILES);

export function applyToolResult(draft: StepDraft, input: ResultInput): Outcome {
  const { run, at } = draft;
  const call = run.calls.find(({ id, closed }) => id === input.call && !closed);
  if (!call || input.status === 'background') return reportStay(draft);
  const { files = [], command } = call;
  const { status, exitCode, outputBytes } = input;

  closeCall(draft, call);
  if (outputBytes) countOutput(draft, call, outputBytes);
  if (call.changes) countChange(draft, call, !!input.trees && !!run.checkouts);
  if (call.proves) recordEvidence(draft, call, input);
  if (call.isStateCommand)
    updateCounters(draft, call.visit, (counters) => ({ ...counters, commandExitCode: exitCode ?? null }));
  if (command !== undefined)
    run.commands = [...run.commands, { command, at, ...(exitCode !== undefined && { exitCode }) }].slice(
      -MAX_RECENT_COMMANDS,
    );

  // A failed call no longer counts against the limits, except a command that ran: it may have done half of its work.
  if (status === 'failed' && (command === undefined || exitCode === undefined)) {
    updateCounters(draft, call.visit, (counters) => ({
      ...counters,
      calls: counters.calls - (call.counted ? 1 : 0),
      files: addToTally(counters.files, files, -1),
    }));
    return reportStay(draft);
  }
  const changed = mergePaths(files, draft.changedByAgent);
  if (changed.length === 0) return reportStay(draft);
  run.edited = mergePaths(run.edited, changed);
  run.created = mergePaths(run.created, call.creates ?? []);
  // Otherwise a script could change a file that it may not, or undo that, and so reach a handler that allows more.
  const mayInterrupt = call.watch?.mayChange !== 'nothing' && call.watch?.kind !== 'undo';
  const triggers = (mayInterrupt ? changed : files).filter((path) => !run.scratchScripts?.includes(path));
  const from = triggerInterrupt(draft, call, triggers);
  return from === undefined ? reportStay(draft) : reportMove(draft, from, call.actor);
}
