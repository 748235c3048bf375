import { isFailure } from '../language/failure.ts';
import { RETURN, type State, type Workflow } from '../language/workflow.ts';
import { clip, list, plural } from '../words.ts';
import type { RunEvent } from './outcomes.ts';
import { siteOf, stateOf, type Spot } from './position.ts';
import { Refused } from './refused.ts';
import type { Context, Counters, Frame } from './run.ts';
import { countOf, tallied } from './tally.ts';
import type { Turn } from './turn.ts';

export type Cause = Pick<
  Extract<RunEvent, { type: 'entered' }>,
  'from' | 'event' | 'by' | 'interrupt' | 'forced'
>;

/** Code alone can loop through forks and children in ways that validation does not see. */
const MOST_ENTRIES = 5000;

const freshCounters = (visit: number): Counters => ({
  visit,
  calls: 0,
  outputBytes: 0,
  files: [],
  reads: [],
});

/** A frame that has yet to `enter` its first state. */
export const newFrame = (state: string, context: Context): Frame => ({
  state,
  context,
  counters: freshCounters(0),
  visits: [],
});

export function endFrame(turn: Turn, spot: Spot, success: boolean): void {
  const { frame, branch, terminal } = spot;
  frame.ended = success ? 'success' : 'failure';
  if (branch === undefined || terminal === undefined) return;
  turn.events.push({ type: 'branch_ended', ...siteOf(spot), branch, state: frame.state, success });
  turn.notes.push(`The branch "${branch}" ${success ? 'is done' : 'failed'}.`);
}

function giveUp(turn: Turn, spot: Spot, why: string): void {
  turn.failure ??= why;
  turn.notes.push(why);
  endFrame(turn, spot, false);
}

/** The state that takes an entry: the target, or what `on_max_visits` leads to. Undefined when all are used up. */
function admitting({ workflow, frame }: Spot, target: string): State | undefined {
  let name: string | null | undefined = target;
  for (let tried = 0; name && tried < workflow.states.size; tried++) {
    const state = stateOf(workflow, name);
    const limit = state.definition.max_visits;
    if (limit == null || countOf(frame.visits, name) < limit) return state;
    name = state.definition.on_max_visits;
  }
  return undefined;
}

const usedUp = ({ workflow }: Spot, target: string): string =>
  `"${target}" may be entered only ${plural(stateOf(workflow, target).definition.max_visits ?? 0, 'time')} (max_visits).`;

export const noSuchState = ({ states }: Workflow, name: string): Refused =>
  new Refused(
    'event',
    `There is no state "${clip(name, 80)}". The states are ${list([...states.keys()])}.`,
    false,
  );

/** Refuses a move that someone asks for and that cannot be made. */
export function requireOpen(spot: Spot, target: string): void {
  if (target === RETURN) {
    if (!spot.frame.interrupted)
      throw new Refused('event', 'No interrupt is being handled, so there is nowhere to return to.');
  } else if (!admitting(spot, target)) throw new Refused('max_visits', usedUp(spot, target));
}

function returnFromInterrupt(turn: Turn, spot: Spot, cause: Cause): void {
  const { frame } = spot;
  if (!frame.interrupted)
    return giveUp(turn, spot, `"${frame.state}" leads to ${RETURN}, but no interrupt is being handled.`);
  frame.state = frame.interrupted.state;
  frame.counters = frame.interrupted.counters;
  delete frame.interrupted;
  turn.events.push({ type: 'entered', state: frame.state, ...cause, ...siteOf(spot) });
}

/** Puts a frame into a state. Where nobody can be asked for another way, a move that cannot be made fails the frame. */
export function enter(turn: Turn, spot: Spot, target: string, cause: Cause): void {
  const { workflow, frame, terminal } = spot;
  if (++turn.entries > MOST_ENTRIES)
    return giveUp(turn, spot, 'The workflow loops without ever waiting for an event.');
  if (cause.from !== undefined) turn.run.transitions++;
  if (target === RETURN) return returnFromInterrupt(turn, spot, cause);

  const state = cause.forced ? stateOf(workflow, target) : admitting(spot, target);
  if (!state) return giveUp(turn, spot, usedUp(spot, target));
  if (state.name !== target)
    turn.notes.push(`${usedUp(spot, target)} The run goes to "${state.name}" instead.`);

  if (frame.interrupted && state.name !== frame.state) delete frame.interrupted;
  if (state.definition.max_visits != null) frame.visits = tallied(frame.visits, [state.name]);
  frame.state = state.name;
  frame.counters = freshCounters(++turn.run.visits);
  turn.events.push({ type: 'entered', state: state.name, ...cause, ...siteOf(spot) });

  if (state.name === terminal) endFrame(turn, spot, true);
  else if (state.final)
    endFrame(turn, spot, terminal === undefined && !isFailure(workflow, state.name, cause.event));
  else if (state.definition.ask) {
    turn.events.push({
      type: 'asked',
      state: state.name,
      question: state.definition.ask.question,
      ...siteOf(spot),
    });
  }
}
