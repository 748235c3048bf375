// Mirrors the moves of run/enter.ts, moves.ts and result.ts, with every guard on the context taken as passable.
import { isFailure } from '../language/failure.ts';
import { RETURN, type Edge, type Fork, type State, type Workflow } from '../language/workflow.ts';
import { FAILED } from '../run/moves.ts';
import { REJECTED } from '../run/people.ts';
import { stateOf } from '../run/position.ts';
import { passesThrough } from './abilities.ts';
import type { Claim } from './claims.ts';
import { stepsOf, type PathStep, type Trail } from './path.ts';

export interface Facts {
  /** The claim's prerequisite holds. */
  met: boolean;
  /** An edit may have begun. Its result can come in any later state, and set off an interrupt there. */
  edited: boolean;
}

/** A run, a branch or an invoked workflow. */
export interface Frame {
  workflow: Workflow;
  initial: string;
  event?: string;
  terminal?: string;
  branch?: string | undefined;
  /** Work in a parallel branch can undo a check at any moment. */
  disturbed: boolean;
}

export type Ending = Facts & { success: boolean; trail: Trail };

/** What working in a state means for a claim. */
export interface Habits {
  forbidden: boolean;
  loses: boolean;
  edits: boolean;
}

export interface Search {
  claim: Claim;
  spend(): void;
  habitsOf(workflow: Workflow, state: State): Habits;
  endingsOf(frame: Frame, facts: Facts): Ending[];
  joinsOf(workflow: Workflow, fork: Fork, event: string, facts: Facts): Ending[];
}

export class Broken extends Error {
  trail: Trail;

  constructor(trail: Trail) {
    super('The claim is broken.');
    this.trail = trail;
  }

  get trace(): PathStep[] {
    return stepsOf(this.trail);
  }
}

interface Point extends Facts {
  state: State;
  /** Where `$return` leads. */
  back?: State | undefined;
  trail: Trail;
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
  readonly #search: Search;
  readonly #frame: Frame;
  readonly #points = new Map<string, Point>();
  readonly #endings = new Map<string, Ending>();

  constructor(search: Search, frame: Frame) {
    this.#search = search;
    this.#frame = frame;
  }

  run({ met, edited }: Facts): Ending[] {
    const { workflow, initial, event } = this.#frame;
    this.#enter({ met, edited, state: stateOf(workflow, initial), trail: { parts: [] } }, initial, { event });
    for (const point of this.#points.values()) this.#leave(point);
    return [...this.#endings.values()];
  }

  #end(success: boolean, { met, edited, trail }: Point): void {
    const key = `${success} ${met} ${edited}`;
    if (!this.#endings.has(key)) this.#endings.set(key, { success, met, edited, trail });
  }

  #enter(from: Point, target: string, how: Arrival): void {
    const { workflow } = this.#frame;
    if (target === RETURN) {
      if (from.back) this.#arrive({ ...from, back: undefined }, from.back, how);
      else if (!how.asked) this.#end(false, from);
      return;
    }
    // Validation has ruled out circles of `on_max_visits`.
    let state = stateOf(workflow, target);
    for (let via = how.via; ; via = `${how.via ?? 'start'}, then on_max_visits`) {
      const back = how.interrupt ? from.state : state === from.state ? from.back : undefined;
      this.#arrive({ ...from, back }, state, { ...how, via });
      const { max_visits: limit, on_max_visits: instead } = state.definition;
      if (limit == null || this.#search.claim.metByEntering(workflow, state)) return;
      if (instead == null) return how.asked ? undefined : this.#end(false, from);
      state = stateOf(workflow, instead);
    }
  }

  #arrive(from: Point, state: State, { via, event }: Arrival): void {
    const { claim } = this.#search;
    const { workflow, terminal, branch, disturbed } = this.#frame;
    this.#search.spend();
    // Nothing that follows can break a claim whose prerequisite is met for good.
    if (from.met && claim.lasts) return;
    const step: PathStep = { state: state.name };
    if (workflow.scope) step.workflow = workflow.scope;
    if (branch !== undefined) step.branch = branch;
    if (via !== undefined) step.via = via;
    const point = { ...from, state, trail: { parts: [from.trail, step] } };
    if (!point.met && claim.forbidsEntering(workflow, state)) throw new Broken(point.trail);
    if (claim.metByEntering(workflow, state)) return;

    if (state.final || state.name === terminal) {
      // A subagent can still read where its branch has ended.
      const lingers = terminal !== undefined && (disturbed || !point.met);
      if (lingers && claim.forbidsWorking(workflow, state, true)) throw new Broken(point.trail);
      const succeeds =
        terminal === undefined ? !isFailure(workflow, state.name, event) : state.name === terminal;
      return this.#end(succeeds, point);
    }
    if (!passesThrough(state.definition)) {
      const { forbidden, loses, edits } = this.#search.habitsOf(workflow, state);
      point.met &&= !loses && !disturbed;
      point.edited ||= edits;
      if (forbidden && !point.met) throw new Broken(point.trail);
    }
    const key = JSON.stringify([state.name, point.back?.name, point.met, point.edited]);
    if (!this.#points.has(key)) this.#points.set(key, point);
  }

  #leave(point: Point): void {
    const { workflow } = this.#frame;
    const { state } = point;
    for (const [index, edge] of state.always.entries()) {
      const met = point.met || this.#search.claim.metByTaking(workflow, edge, state.always.slice(0, index));
      if (edge.move.kind === 'target') this.#enter({ ...point, met }, edge.move.target, { via: 'always' });
    }
    if (passesThrough(state.definition)) return;

    const edges = state.definition.ask ? [] : [...state.events.values()].flat();
    for (const edge of edges) this.#take(point, edge);
    const { safe_next: safe, ask } = state.definition;
    if (safe && !ask && !edges.some(({ move }) => move.kind === 'target' && move.target === safe)) {
      // The agent names the event, which may or may not sound like a failure.
      for (const event of ['', FAILED]) this.#enter(point, safe, { via: 'safe_next', event, asked: true });
    }
    for (const { name, target } of point.edited && !point.back ? workflow.interrupts : [])
      if (target !== state.name) this.#enter(point, target, { via: `interrupt ${name}`, interrupt: true });
  }

  #take(point: Point, edge: Edge): void {
    const { workflow, branch, disturbed } = this.#frame;
    const { event, move, approval } = edge;
    if (approval?.onReject !== undefined)
      this.#enter(point, approval.onReject, { via: `${event} rejected`, event: REJECTED });
    const taken = { ...point, met: point.met || this.#search.claim.metByTaking(workflow, edge) };
    if (move.kind === 'target') return this.#enter(taken, move.target, { via: event, event, asked: true });

    const after = (trail: Trail): Trail => ({ parts: [point.trail, { parts: [trail], via: event }] });
    const child = move.kind === 'invoke' ? workflow.children.get(move.workflow) : undefined;
    let endings: Ending[] = [];
    try {
      if (child)
        endings = this.#search.endingsOf(
          { workflow: child, initial: child.definition.initial, branch, disturbed },
          taken,
        );
      else if (move.kind === 'fork' && branch === undefined)
        endings = this.#search.joinsOf(workflow, move, event, taken);
    } catch (thrown) {
      if (thrown instanceof Broken) thrown.trail = after(thrown.trail);
      throw thrown;
    }
    for (const { success, met, edited, trail } of endings) {
      const returned = { ...point, met, edited, trail: after(trail) };
      if (success) this.#enter(returned, move.onComplete, { via: 'on_complete', event });
      else if (move.onFail !== undefined)
        this.#enter(returned, move.onFail, { via: 'on_fail', event: FAILED });
      else this.#end(false, returned);
    }
  }
}
