import { resolvePath } from '../calls/paths.ts';
import { getCheckResult } from '../rules/checks.ts';
import { enterState } from './enter.ts';
import type { ResultInput } from './inputs.ts';
import { settleRun } from './moves.ts';
import type { Outcome } from './outcomes.ts';
import { getPosition, listActiveFrames, type BoundFrame } from './position.ts';
import { isFinished, type VisitCounters, type Evidence, type OpenCall } from './run.ts';
import { closeApproval, refreshStatus } from './status.ts';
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

function countChange(draft: StepDraft, call: OpenCall): void {
  const { run } = draft;
  run.changes++;
  // Reading a file again is no repeat once it may have changed. A command may have changed any file.
  const editsOnly = call.command === undefined ? call.files : undefined;
  for (const { frame } of listActiveFrames(bindRootFrame(draft))) {
    const reads = frame.counters.reads.filter(({ path }) => editsOnly && !editsOnly.includes(path));
    frame.counters = { ...frame.counters, reads };
  }
  if (run.pending?.kind !== 'transition') return;
  draft.notes.push(
    `Files changed while ${run.pending.event} waited for approval, so the request is void. Send it again.`,
  );
  closeApproval(draft, 'voided');
  refreshStatus(draft);
}

function explainMissingEvidence(
  { run }: StepDraft,
  call: OpenCall,
  { exitCode, cwd }: ResultInput,
): string | undefined {
  if (exitCode === undefined) return 'the host did not report its exit status';
  if (cwd !== undefined && resolvePath('/', cwd) !== resolvePath('/', call.cwd ?? '/'))
    return 'it did not run at the project root';
  return call.proves?.since === run.changes ? undefined : 'files may have changed while it ran';
}

function recordEvidence(draft: StepDraft, call: OpenCall, input: ResultInput): void {
  const { run, at } = draft;
  const proofs = call.proves?.of ?? [];
  const doubt = explainMissingEvidence(draft, call, input);
  if (doubt) return void draft.notes.push(`That command does not count as a check: ${doubt}. Run it again.`);

  const result = input.exitCode === 0 ? 'pass' : 'fail';
  const replaced = (old: Evidence): boolean =>
    proofs.some(
      ({ scope, check, command }) => old.scope === scope && old.check === check && old.command === command,
    );
  run.evidence = [
    ...run.evidence.filter((old) => !replaced(old)),
    ...proofs.map((proof): Evidence => ({ ...proof, result, at, since: run.changes })),
  ];
  for (const [check, scope] of new Map(proofs.map(({ check, scope }) => [check, scope]))) {
    draft.events.push({ type: 'checked', check, command: call.command ?? '', result });
    const now = getCheckResult(run, scope, check);
    draft.notes.push(`The check "${check}" ${now ? `${now}ed` : 'needs its other commands to pass too'}.`);
  }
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
  if (call.changes) countChange(draft, call);
  if (call.proves) recordEvidence(draft, call, input);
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
  if (files.length === 0) return reportStay(draft);
  run.edited = mergePaths(run.edited, files);
  run.created = mergePaths(run.created, call.creates ?? []);
  const from = triggerInterrupt(draft, call, files);
  return from === undefined ? reportStay(draft) : reportMove(draft, from, call.actor);
}
