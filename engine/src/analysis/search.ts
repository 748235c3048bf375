// Mirrors the moves of run/enter.ts, moves.ts and tool-result.ts, and assumes that every guard on the context can pass.
// A new kind of move in those files must be added here, or proofs become unsound.
import { isFailureState } from '../language/failure.ts';
import { RETURN_TARGET, type Edge, type Fork, type State, type Workflow } from '../language/workflow.ts';
import { FAILED_EVENT } from '../run/moves.ts';
import { REJECTED_EVENT } from '../run/decisions.ts';
import { getState } from '../run/position.ts';
import { isPassThroughState } from './abilities.ts';
import type { Claim } from './claims.ts';
import { flattenPath, type PathStep, type PathPieces } from './path.ts';

export interface SearchFacts {
  /** The claim's prerequisite holds. */
  met: boolean;
  /** An edit may have begun. Its result can come in any later state, and set off an interrupt there. */
  edited: boolean;
}

/** A run, a branch or an invoked workflow. */
export interface SearchFrame {
  workflow: Workflow;
  initial: string;
  event?: string;
  terminal?: string;
  branch?: string | undefined;
  /** Work in a parallel branch can undo a check at any moment. */
  hasParallelChanges: boolean;
}

export type FrameEnding = SearchFacts & { success: boolean; trail: PathPieces };

/** What working in a state means for a claim. */
export interface StateEffects {
  forbidden: boolean;
  undoesCheck: boolean;
  edits: boolean;
}

export interface ClaimSearch {
  claim: Claim;
  spend(): void;
  getStateEffects(workflow: Workflow, state: State): StateEffects;
  findEndings(frame: SearchFrame, facts: SearchFacts): FrameEnding[];
  findJoinEndings(workflow: Workflow, fork: Fork, event: string, facts: SearchFacts): FrameEnding[];
}

export class ClaimBroken extends Error {
  trail: PathPieces;

  constructor(trail: PathPieces) {
    super('The claim is broken.');
    this.trail = trail;
  }

  get trace(): PathStep[] {
    return flattenPath(this.trail);
  }
}

interface SearchPoint extends SearchFacts {
  state: State;
  /** Where `$return` leads. */
  returnState?: State | undefined;
  trail: PathPieces;
}

interface Arrival {
  via?: string | undefined;
  event?: string | undefined;
  /** Someone asked for the move, so it is refused if it cannot be made; otherwise the frame fails. */
  asked?: boolean;
  interrupt?: boolean;
}

/** A breadth-first search of one frame, which makes the path that breaks a claim a short one. */
export class FrameSearch {
  readonly #search: ClaimSearch;
  readonly #frame: SearchFrame;
  readonly #points = new Map<string, SearchPoint>();
  readonly #endings = new Map<string, FrameEnding>();

  constructor(search: ClaimSearch, frame: SearchFrame) {
    this.#search = search;
    this.#frame = frame;
  }

  run({ met, edited }: SearchFacts): FrameEnding[] {
    const { workflow, initial, event } = this.#frame;
    this.#enter({ met, edited, state: getState(workflow, initial), trail: { parts: [] } }, initial, {
      event,
    });
    for (const point of this.#points.values()) this.#leave(point);
    return [...this.#endings.values()];
  }

  #end(success: boolean, { met, edited, trail }: SearchPoint): void {
    const key = `${success} ${met} ${edited}`;
    if (!this.#endings.has(key)) this.#endings.set(key, { success, met, edited, trail });
  }

  #enter(from: SearchPoint, target: string, how: Arrival): void {
    const { workflow } = this.#frame;
    if (target === RETURN_TARGET) {
      if (from.returnState) this.#arrive({ ...from, returnState: undefined }, from.returnState, how);
      else if (!how.asked) this.#end(false, from);
      return;
    }
    // Validation has ruled out circles of `on_max_visits`.
    let state = getState(workflow, target);
    for (let via = how.via; ; via = `${how.via ?? 'start'}, then on_max_visits`) {
      const returnState = how.interrupt ? from.state : state === from.state ? from.returnState : undefined;
      this.#arrive({ ...from, returnState }, state, { ...how, via });
      const { max_visits: limit, on_max_visits: instead } = state.definition;
      if (limit == null || this.#search.claim.metByEntering(workflow, state)) return;
      if (instead == null) return how.asked ? undefined : this.#end(false, from);
      state = getState(workflow, instead);
    }
  }

  #arrive(from: SearchPoint, state: State, { via, event }: Arrival): void {
    const { claim } = this.#search;
    const { workflow, terminal, branch, hasParallelChanges } = this.#frame;
    this.#search.spend();
    // Nothing that follows can break a claim whose prerequisite is met for good.
    if (from.met && claim.isPermanent) return;
    const step: PathStep = { state: state.name };
    if (workflow.scope) step.workflow = workflow.scope;
    if (branch !== undefined) step.branch = branch;
    if (via !== undefined) step.via = via;
    const point = { ...from, state, trail: { parts: [from.trail, step] } };
    if (!point.met && claim.forbidsEntering(workflow, state)) throw new ClaimBroken(point.trail);
    if (claim.metByEntering(workflow, state)) return;

    if (state.final || state.name === terminal) {
      // A subagent can still read where its branch has ended.
      const lingers = terminal !== undefined && (hasParallelChanges || !point.met);
      if (lingers && claim.forbidsWorking(workflow, state, true)) throw new ClaimBroken(point.trail);
      const succeeds =
        terminal === undefined ? !isFailureState(workflow, state.name, event) : state.name === terminal;
      return this.#end(succeeds, point);
    }
    if (!isPassThroughState(state.definition)) {
      const { forbidden, undoesCheck, edits } = this.#search.getStateEffects(workflow, state);
      point.met &&= !undoesCheck && !hasParallelChanges;
      point.edited ||= edits;
      if (forbidden && !point.met) throw new ClaimBroken(point.trail);
    }
    const key = JSON.stringify([state.name, point.returnState?.name, point.met, point.edited]);
    if (!this.#points.has(key)) this.#points.set(key, point);
  }

  #leave(point: SearchPoint): void {
    const { workflow } = this.#frame;
    const { state } = point;
    for (const [index, edge] of state.always.entries()) {
      const met = point.met || this.#search.claim.metByTaking(workflow, edge, state.always.slice(0, index));
      if (edge.move.kind === 'target') this.#enter({ ...point, met }, edge.move.target, { via: 'always' });
    }
    if (isPassThroughState(state.definition)) return;

    const edges = state.definition.ask ? [] : [...state.events.values()].flat();
    for (const edge of edges) this.#take(point, edge);
    const { safe_next: safe, ask } = state.definition;
    if (safe && !ask && !edges.some(({ move }) => move.kind === 'target' && move.target === safe)) {
      // The agent names the event, which may or may not sound like a failure.
      for (const event of ['', FAILED_EVENT])
        this.#enter(point, safe, { via: 'safe_next', event, asked: true });
    }
    for (const { name, target } of point.edited && !point.returnState ? workflow.interrupts : [])
      if (target !== state.name) this.#enter(point, target, { via: `interrupt ${name}`, interrupt: true });
  }

  #take(point: SearchPoint, edge: Edge): void {
    const { workflow, branch, hasParallelChanges } = this.#frame;
    const { event, move, approval } = edge;
    if (approval?.onReject !== undefined)
      this.#enter(point, approval.onReject, { via: `${event} rejected`, event: REJECTED_EVENT });
    const taken = { ...point, met: point.met || this.#search.claim.metByTaking(workflow, edge) };
    if (move.kind === 'target') return this.#enter(taken, move.target, { via: event, event, asked: true });

    const after = (trail: PathPieces): PathPieces => ({
      parts: [point.trail, { parts: [trail], via: event }],
    });
    const child = move.kind === 'invoke' ? workflow.children.get(move.workflow) : undefined;
    let endings: FrameEnding[] = [];
    try {
      if (child)
        endings = this.#search.findEndings(
          { workflow: child, initial: child.definition.initial, branch, hasParallelChanges },
          taken,
        );
      else if (move.kind === 'fork' && branch === undefined)
        endings = this.#search.findJoinEndings(workflow, move, event, taken);
    } catch (thrown) {
      if (thrown instanceof ClaimBroken) thrown.trail = after(thrown.trail);
      throw thrown;
    }
    for (const { success, met, edited, trail } of endings) {
      const returned = { ...point, met, edited, trail: after(trail) };
      if (success) this.#enter(returned, move.onComplete, { via: 'on_complete', event });
      else if (move.onFail !== undefined)
        this.#enter(returned, move.onFail, { via: 'on_fail', event: FAILED_EVENT });
      else this.#end(false, returned);
    }
  }
}
