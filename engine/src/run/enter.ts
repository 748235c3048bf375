import { isFailureState } from '../language/failure.ts';
import { RETURN_TARGET, type State, type Workflow } from '../language/workflow.ts';
import { truncate, formatList, formatCount } from '../text.ts';
import type { RunEvent } from './outcomes.ts';
import { getEventOrigin, getState, type BoundFrame } from './position.ts';
import { Refused } from './refused.ts';
import type { ContextData, VisitCounters, Frame } from './run.ts';
import { getCount, addToTally } from './tally.ts';
import type { StepDraft } from './draft.ts';
import { recordStateEntry, updateTestBaseline } from '../tree/states.ts';

export type EntryCause = Pick<
  Extract<RunEvent, { type: 'entered' }>,
  'from' | 'event' | 'by' | 'interrupt' | 'forced'
>;

/** Automatic moves can loop through forks and invoked workflows in ways that validation does not see. */
const MAX_ENTRIES_PER_STEP = 5000;

const createCounters = (visit: number): VisitCounters => ({
  visit,
  calls: 0,
  outputBytes: 0,
  files: [],
  reads: [],
});

/** The caller must still put the frame into its first state with `enterState`. */
export const createFrame = (state: string, context: ContextData): Frame => ({
  state,
  context,
  counters: createCounters(0),
  visits: [],
});

export function endFrame(draft: StepDraft, bound: BoundFrame, success: boolean): void {
  const { frame, branch, terminal } = bound;
  frame.ended = success ? 'success' : 'failure';
  if (branch === undefined || terminal === undefined) return;
  draft.events.push({ type: 'branch_ended', ...getEventOrigin(bound), branch, state: frame.state, success });
  draft.notes.push(`The branch "${branch}" ${success ? 'is done' : 'failed'}.`);
}

function failFrame(draft: StepDraft, bound: BoundFrame, why: string): void {
  draft.failure ??= why;
  draft.notes.push(why);
  endFrame(draft, bound, false);
}

/** The target, or where `on_max_visits` leads once its visits are used up. Undefined if none can be entered. */
function findEnterableState({ workflow, frame }: BoundFrame, target: string): State | undefined {
  let name: string | null | undefined = target;
  for (let tried = 0; name && tried < workflow.states.size; tried++) {
    const state = getState(workflow, name);
    const limit = state.definition.max_visits;
    if (limit == null || getCount(frame.visits, name) < limit) return state;
    name = state.definition.on_max_visits;
  }
  return undefined;
}

const describeMaxVisits = ({ workflow }: BoundFrame, target: string): string =>
  `"${target}" may be entered only ${formatCount(getState(workflow, target).definition.max_visits ?? 0, 'time')} (max_visits).`;

export const refuseUnknownState = ({ states }: Workflow, name: string): Refused =>
  new Refused(
    'event',
    `There is no state "${truncate(name, 80)}". The states are ${formatList([...states.keys()])}.`,
    false,
  );

/** Refuses a requested move to a state that cannot be entered, so that the agent can pick another event. */
export function requireEnterable(bound: BoundFrame, target: string): void {
  if (target === RETURN_TARGET) {
    if (!bound.frame.interrupted)
      throw new Refused('event', 'No interrupt is being handled, so there is nowhere to return to.');
  } else if (!findEnterableState(bound, target))
    throw new Refused('max_visits', describeMaxVisits(bound, target));
}

function returnFromInterrupt(draft: StepDraft, bound: BoundFrame, cause: EntryCause): void {
  const { frame } = bound;
  if (!frame.interrupted)
    return failFrame(
      draft,
      bound,
      `"${frame.state}" leads to ${RETURN_TARGET}, but no interrupt is being handled.`,
    );
  const [left, entered] = [frame.state, frame.interrupted.state];
  updateTestBaseline(draft, getState(bound.workflow, left), getState(bound.workflow, entered));
  frame.state = entered;
  frame.counters = frame.interrupted.counters;
  delete frame.interrupted;
  draft.events.push({ type: 'entered', state: frame.state, ...cause, ...getEventOrigin(bound) });
}

/** Puts a frame into a state. If that is impossible the frame fails, since an automatic move has nobody to refuse. */
export function enterState(draft: StepDraft, bound: BoundFrame, target: string, cause: EntryCause): void {
  const { workflow, frame, terminal } = bound;
  if (++draft.entries > MAX_ENTRIES_PER_STEP)
    return failFrame(draft, bound, 'The workflow loops without ever waiting for an event.');
  if (cause.from !== undefined) draft.run.transitions++;
  if (target === RETURN_TARGET) return returnFromInterrupt(draft, bound, cause);

  const state = cause.forced ? getState(workflow, target) : findEnterableState(bound, target);
  if (!state) return failFrame(draft, bound, describeMaxVisits(bound, target));
  if (state.name !== target)
    draft.notes.push(`${describeMaxVisits(bound, target)} The run goes to "${state.name}" instead.`);

  if (frame.interrupted && state.name !== frame.state) delete frame.interrupted;
  if (state.definition.max_visits != null) frame.visits = addToTally(frame.visits, [state.name]);
  updateTestBaseline(draft, cause.from === undefined ? undefined : workflow.states.get(cause.from), state);
  recordStateEntry(draft, state.name);
  frame.state = state.name;
  frame.counters = createCounters(++draft.run.visits);
  draft.events.push({ type: 'entered', state: state.name, ...cause, ...getEventOrigin(bound) });

  if (state.name === terminal) endFrame(draft, bound, true);
  else if (state.final)
    endFrame(draft, bound, terminal === undefined && !isFailureState(workflow, state.name, cause.event));
  else if (state.definition.ask) {
    draft.events.push({
      type: 'asked',
      state: state.name,
      question: state.definition.ask.question,
      ...getEventOrigin(bound),
    });
  }
}
