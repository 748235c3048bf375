import { isRecord, isTooDeep, own } from '../json.ts';
import { targetOf } from '../language/edges.ts';
import { isFailure } from '../language/failure.ts';
import { DELIVER, WITHDRAW, type Edge, type State } from '../language/workflow.ts';
import { fieldProblems, isTooLarge, merge, without } from '../rules/fields.ts';
import { allHold, unmetText } from '../rules/guards.ts';
import { clip, list } from '../words.ts';
import { requireOpen } from './enter.ts';
import type { TransitionInput } from './inputs.ts';
import { followAlways, settle, take } from './moves.ts';
import type { Outcome } from './outcomes.ts';
import { positionOf, type Position, type Spot } from './position.ts';
import { Refused } from './refused.ts';
import type { Context } from './run.ts';
import { closeApproval, refreshStatus } from './status.ts';
import { moved, stayed, type Turn } from './turn.ts';
import { requestApproval, requireRunning, standstill } from './waiting.ts';

export const BRANCH_DONE = 'BRANCH_DONE:';
const RATIONALE = 'rationale';

const leadsTo = ({ move }: Edge, state: string): boolean => move.kind === 'target' && move.target === state;

/** An event's earlier edges come first however a later one is reached, or it would be a way round their gates. */
const withEarlier = ({ events }: State, edges: Edge[]): Edge[] => [
  ...new Set(edges.flatMap(({ event, index }) => events.get(event)?.slice(0, index + 1) ?? [])),
];

/** The edges of an event by its exact name, then ignoring case. */
function namedEdges({ events }: State, event: string): Edge[] | undefined {
  const exact = events.get(event);
  if (exact) return exact;
  const alike = [...events].filter(([name]) => name.toLowerCase() === event.toLowerCase());
  return alike.length === 1 ? alike[0]?.[1] : undefined;
}

/** The edges of the one event that leads to the state of this name. */
function edgesToward(state: State, name: string): Edge[] | undefined {
  const edges = [...state.events.values()]
    .flat()
    .filter(({ move }) => move.kind === 'target' && move.target.toLowerCase() === name.toLowerCase());
  return new Set(edges.map(({ event }) => event)).size === 1 ? withEarlier(state, edges) : undefined;
}

function safeEdges(state: State, event: string): Edge[] {
  const target = state.definition.safe_next;
  if (!target) throw new Refused('event', `"${state.name}" has no event ${clip(event, 80)}.`);
  const declared = [...state.events.values()].flat().filter((edge) => leadsTo(edge, target));
  if (declared.length === 0)
    return [{ event: clip(event, 80), index: 0, conditions: [], move: { kind: 'target', target } }];
  // An unknown event must not be the easy way round a gate or a guard.
  const gated = declared.filter((edge) => edge.approval);
  const guarded = declared.filter((edge) => edge.conditions.length > 0 || edge.index > 0);
  return withEarlier(state, gated.length > 0 ? gated : guarded.length > 0 ? guarded : declared);
}

function requireOutput({ name, definition }: State, data: Context | undefined, complete: boolean): void {
  if (!definition.output) return;
  const problems = fieldProblems(definition.output, data ?? {}, () => complete, RATIONALE);
  if (problems.length > 0)
    throw new Refused('fields', `The data must hold the output fields of "${name}": ${list(problems)}.`);
}

/** A rationale is never a reason to refuse. The log keeps it; the context takes it only where there is room. */
function dataToKeep({ state, frame }: Position, data: Context | undefined): Context | undefined {
  if (!isRecord(data) || !Object.hasOwn(data, RATIONALE) || own(state.definition.output, RATIONALE))
    return data;
  const fits = !state.definition.output && !isTooDeep(data) && !isTooLarge({ ...frame.context, ...data });
  return fits ? data : without(data, (name) => name === RATIONALE);
}

/** The first edge whose guards pass. Its target must be open. */
export function chooseEdge(turn: Turn, spot: Spot, edges: Edge[], context: Context): Edge {
  const knowledge = { run: turn.run, scope: spot.workflow.scope, context };
  const edge = edges.find(({ conditions }) => allHold(conditions, knowledge));
  if (!edge) {
    const unmet = edges
      .slice(0, 5)
      .map(
        ({ event, move, conditions }) =>
          `${event} (to ${targetOf(move)}) ${unmetText(conditions, knowledge)}.`,
      );
    throw new Refused('guard', unmet.join(' '));
  }
  if (edge.move.kind === 'target') requireOpen(spot, edge.move.target);
  return edge;
}

function confirmBranch(turn: Turn, { forkedBy }: Position, name: string): Outcome {
  const branch = forkedBy?.frame.fork?.branches.find((one) => one.name === name);
  if (branch ? branch.frame.ended === 'success' : turn.run.joined.includes(name)) return stayed(turn);
  throw new Refused(
    'branch',
    `The branch "${clip(name, 80)}" is not done. A branch is done on reaching its terminal state.`,
  );
}

function withdraw(turn: Turn): Outcome {
  if (!turn.run.pending)
    throw new Refused('event', 'No approval is pending, so there is nothing to withdraw.');
  closeApproval(turn, 'withdrawn');
  refreshStatus(turn);
  turn.notes.push('The request for approval is withdrawn.');
  return stayed(turn);
}

export function transition(turn: Turn, { event, from, data: sent }: TransitionInput): Outcome {
  const position = positionOf(turn.root, turn.run, turn.actor);
  const { workflow, state, frame } = position;
  if (event.startsWith(BRANCH_DONE) && !state.events.has(event))
    return confirmBranch(turn, position, event.slice(BRANCH_DONE.length));
  requireRunning(turn.run);
  if (event === WITHDRAW) return withdraw(turn);
  const stopped = standstill(turn.run, position);
  if (stopped) throw stopped;
  if (from !== undefined && from !== state.name) {
    throw new Refused(
      'from',
      `The run is in "${state.name}", not in "${clip(from, 80)}", so nothing was done.`,
    );
  }

  const data = dataToKeep(position, sent);
  const context = merge(frame.context, data);
  const declared = namedEdges(state, event);
  if (!declared && state.always.length > 0 && event.toUpperCase() === DELIVER) {
    requireOutput(state, data, true);
    frame.context = context;
    followAlways(turn, position);
  } else {
    const edges = declared ?? edgesToward(state, event) ?? safeEdges(state, event);
    const givesUp = (edge: Edge): boolean =>
      edge.move.kind === 'target' && isFailure(workflow, edge.move.target, edge.event);
    if (state.definition.output) requireOutput(state, data, !edges.some(givesUp));
    const edge = chooseEdge(turn, position, edges, context);
    if (state.definition.output) requireOutput(state, data, !givesUp(edge));
    if (edge.approval) {
      const to = targetOf(edge.move);
      const message = edge.approval.message ?? `Move from "${state.name}" to "${to}"?`;
      const request = {
        event: edge.event,
        index: edge.index,
        to,
        data: merge({}, data),
        visit: frame.counters.visit,
      };
      return requestApproval(turn, position, { kind: 'transition', message, ...request });
    }
    frame.context = context;
    take(turn, position, edge, 'agent');
  }
  settle(turn);
  return moved(turn, state.name);
}
