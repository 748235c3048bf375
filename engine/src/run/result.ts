import { resolvePath } from '../calls/paths.ts';
import { observedCheck } from '../rules/checks.ts';
import { enter } from './enter.ts';
import type { ResultInput } from './inputs.ts';
import { settle } from './moves.ts';
import type { Outcome } from './outcomes.ts';
import { positionOf, workingSpots, type Spot } from './position.ts';
import { isFinished, type Counters, type Evidence, type OpenCall } from './run.ts';
import { closeApproval, refreshStatus } from './status.ts';
import { tallied } from './tally.ts';
import { moved, rootSpot, stayed, type Turn } from './turn.ts';

const MOST_CLOSED_CALLS = 4;
const MOST_COMMANDS = 20;
const MOST_FILES = 1000;

/** Changes the counters of the stay that a call was charged to, if it has not ended. An interrupt only shelves them. */
function updateCounters(
  turn: Turn,
  visit: number,
  update: (counters: Counters, spot: Spot) => Counters,
): void {
  for (const spot of workingSpots(rootSpot(turn))) {
    const { counters, interrupted } = spot.frame;
    if (counters.visit === visit) spot.frame.counters = update(counters, spot);
    else if (interrupted?.counters.visit === visit)
      spot.frame.interrupted = { ...interrupted, counters: update(interrupted.counters, spot) };
  }
}

function close({ run }: Turn, call: OpenCall): void {
  const { id, hash, actor, visit, changes } = call;
  const others = run.calls.filter((one) => one !== call);
  const closed = [
    ...others.filter((one) => one.closed),
    { id, hash, actor, visit, ...(changes && { changes }), closed: true as const },
  ];
  run.calls = [...closed.slice(-MOST_CLOSED_CALLS), ...others.filter((one) => !one.closed)];
}

function countOutput(turn: Turn, call: OpenCall, bytes: number): void {
  updateCounters(turn, call.visit, (counters, { workflow, frame }) => {
    const outputBytes = counters.outputBytes + bytes;
    const budget = workflow.states.get(frame.state)?.definition.context_budget_bytes;
    if (budget && counters === frame.counters && outputBytes >= budget * 0.9) {
      turn.notes.push(
        `Tool output in "${frame.state}" is at ${outputBytes} of ${budget} bytes (context_budget_bytes). Read less, and move on soon.`,
      );
    }
    return { ...counters, outputBytes };
  });
}

function countChange(turn: Turn, call: OpenCall): void {
  const { run } = turn;
  run.changes++;
  const editsOnly = call.command === undefined ? call.files : undefined;
  for (const { frame } of workingSpots(rootSpot(turn))) {
    const reads = frame.counters.reads.filter(({ path }) => editsOnly && !editsOnly.includes(path));
    frame.counters = { ...frame.counters, reads };
  }
  if (run.pending?.kind !== 'transition') return;
  turn.notes.push(
    `Files changed while ${run.pending.event} waited for approval, so the request is void. Send it again.`,
  );
  closeApproval(turn, 'voided');
  refreshStatus(turn);
}

function whyNoEvidence({ run }: Turn, call: OpenCall, { exitCode, cwd }: ResultInput): string | undefined {
  if (exitCode === undefined) return 'the host did not report its exit status';
  if (cwd !== undefined && resolvePath('/', cwd) !== resolvePath('/', call.cwd ?? '/'))
    return 'it did not run at the project root';
  return call.proves?.since === run.changes ? undefined : 'files may have changed while it ran';
}

function recordEvidence(turn: Turn, call: OpenCall, input: ResultInput): void {
  const { run, at } = turn;
  const proofs = call.proves?.of ?? [];
  const doubt = whyNoEvidence(turn, call, input);
  if (doubt) return void turn.notes.push(`That command does not count as a check: ${doubt}. Run it again.`);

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
    turn.events.push({ type: 'checked', check, command: call.command ?? '', result });
    const now = observedCheck(run, scope, check);
    turn.notes.push(`The check "${check}" ${now ? `${now}ed` : 'needs its other commands to pass too'}.`);
  }
}

/** Moves the editor of a matching file into the handler, and says from where. */
function interrupt(turn: Turn, call: OpenCall, files: string[]): string | undefined {
  const position = positionOf(turn.root, turn.run, call.actor);
  const { workflow, frame, state } = position;
  if (frame.interrupted || frame.ended || turn.run.status === 'paused' || isFinished(turn.run))
    return undefined;
  const found = workflow.interrupts.find(
    ({ matches, target }) => target !== state.name && files.some(matches),
  );
  if (!found) return undefined;

  const interrupted = { name: found.name, state: state.name, counters: frame.counters };
  closeApproval(turn, 'voided');
  turn.notes.push(`Changing ${files.find(found.matches)} set off the interrupt "${found.name}".`);
  enter(turn, position, found.target, { from: state.name, by: 'code', interrupt: found.name });
  frame.interrupted = interrupted;
  settle(turn);
  return state.name;
}

const joined = (known: readonly string[], more: string[]): string[] =>
  [...new Set([...known, ...more])].slice(0, MOST_FILES);

export function report(turn: Turn, input: ResultInput): Outcome {
  const { run, at } = turn;
  const call = run.calls.find(({ id, closed }) => id === input.call && !closed);
  if (!call || input.status === 'background') return stayed(turn);
  const { files = [], command } = call;
  const { status, exitCode, outputBytes } = input;

  close(turn, call);
  if (outputBytes) countOutput(turn, call, outputBytes);
  if (call.changes) countChange(turn, call);
  if (call.proves) recordEvidence(turn, call, input);
  if (command !== undefined)
    run.commands = [...run.commands, { command, at, ...(exitCode !== undefined && { exitCode }) }].slice(
      -MOST_COMMANDS,
    );

  // A command that ran and exited with an error may have done half of its work, so it stays charged.
  if (status === 'failed' && (command === undefined || exitCode === undefined)) {
    updateCounters(turn, call.visit, (counters) => ({
      ...counters,
      calls: counters.calls - (call.counted ? 1 : 0),
      files: tallied(counters.files, files, -1),
    }));
    return stayed(turn);
  }
  if (files.length === 0) return stayed(turn);
  run.edited = joined(run.edited, files);
  run.created = joined(run.created, call.creates ?? []);
  const from = interrupt(turn, call, files);
  return from === undefined ? stayed(turn) : moved(turn, from, call.actor);
}
