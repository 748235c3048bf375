import type { Fork, State, Workflow } from '../language/workflow.ts';
import { isWorkingState, mayTriggerInterrupt } from './abilities.ts';
import type { Claim } from './claims.ts';
import type { PathStep } from './path.ts';
import { listReachableStates } from './reach.ts';
import {
  ClaimBroken,
  FrameSearch,
  type FrameEnding,
  type SearchFacts,
  type SearchFrame,
  type StateEffects,
  type ClaimSearch,
} from './search.ts';

export type ProofResult =
  | { result: 'proved' }
  | { result: 'broken'; trace: PathStep[] }
  /** The budget ran out, so nothing is known. */
  | { result: 'undecided' };

/** Search steps that may still be spent. All claims of a workflow share one. */
export interface SearchBudget {
  left: number;
}

class OutOfBudget extends Error {}

/**
 * Explores a claim frame by frame. What a frame can do depends only on how it is entered, so each branch and each
 * invoked workflow is explored once for each set of facts, and branches are never interleaved.
 */
class Prover implements ClaimSearch {
  readonly claim: Claim;
  readonly #budget: SearchBudget;
  readonly #endings = new Map<string, FrameEnding[]>();
  readonly #effects = new Map<State, StateEffects>();

  constructor(claim: Claim, budget: SearchBudget) {
    this.claim = claim;
    this.#budget = budget;
  }

  spend(steps = 1): void {
    if ((this.#budget.left -= steps) < 0) throw new OutOfBudget();
  }

  getStateEffects(workflow: Workflow, state: State): StateEffects {
    let effects = this.#effects.get(state);
    if (!effects) {
      const { allowed_commands: allowed, allowed_tools: tools } = state.definition;
      this.spend(10 + (allowed?.length ?? 0) + (tools?.length ?? 0));
      const works = isWorkingState(state.definition);
      effects = {
        forbidden: this.claim.forbidsWorking(workflow, state, !works),
        undoesCheck: works && this.claim.lostByWorking(workflow, state),
        edits: works && mayTriggerInterrupt(state),
      };
      this.#effects.set(state, effects);
    }
    return effects;
  }

  findEndings(frame: SearchFrame, facts: SearchFacts): FrameEnding[] {
    const key = JSON.stringify([{ ...frame, workflow: frame.workflow.scope }, facts.met, facts.edited]);
    const endings = this.#endings.get(key) ?? new FrameSearch(this, frame).run(facts);
    this.#endings.set(key, endings);
    return endings;
  }

  findJoinEndings(workflow: Workflow, fork: Fork, event: string, facts: SearchFacts): FrameEnding[] {
    const effects = fork.branches.map(({ initial, terminal }) => {
      const states = listReachableStates(workflow, initial, terminal);
      this.spend(states.length);
      return states.map(([home, state]) => this.getStateEffects(home, state));
    });
    const edited = facts.edited || effects.flat().some(({ edits }) => edits);
    const losing = effects.flatMap((all, index) =>
      all.some(({ undoesCheck: loses }) => loses) ? [index] : [],
    );
    const branches = fork.branches.map(({ name, initial, terminal }, index) => {
      const hasParallelChanges = losing.some((other) => other !== index);
      const frame = { workflow, initial, event, terminal, branch: name, hasParallelChanges };
      const endings = this.findEndings(frame, { met: facts.met, edited });
      return endings.map((ending) => ({ ...ending, met: ending.met && !hasParallelChanges, edited }));
    });

    return [true, false].flatMap((success) => {
      // Of each branch's endings, the one that is worst for the claim.
      const worst = branches.map((endings) => {
        const fitting = endings.filter((ending) => ending.success === success);
        return fitting.find(({ met }) => !met) ?? fitting[0];
      });
      const found = worst.filter((ending) => ending !== undefined);
      const needsEvery = success === (fork.join === 'all');
      if (!needsEvery) return found;
      if (found.length < worst.length) return [];
      return [
        {
          success,
          edited,
          met: found.some(({ met }) => met),
          trail: { parts: found.map(({ trail }) => trail) },
        },
      ];
    });
  }
}

/** Looks for a run that breaks the claim. It may find one that guards would rule out, but it never misses one. */
export function proveClaim(root: Workflow, claim: Claim, budget: SearchBudget): ProofResult {
  try {
    const frame = { workflow: root, initial: root.definition.initial, hasParallelChanges: false };
    new Prover(claim, budget).findEndings(frame, { met: false, edited: false });
    return { result: 'proved' };
  } catch (thrown) {
    if (thrown instanceof ClaimBroken) return { result: 'broken', trace: thrown.trace };
    if (thrown instanceof OutOfBudget) return { result: 'undecided' };
    throw thrown;
  }
}
