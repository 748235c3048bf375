import type { Fork, State, Workflow } from '../language/workflow.ts';
import { isWorkedIn, mayChange } from './abilities.ts';
import type { Claim } from './claims.ts';
import type { PathStep } from './path.ts';
import { statesWithin } from './reach.ts';
import {
  Broken,
  FrameSearch,
  type Ending,
  type Facts,
  type Frame,
  type Habits,
  type Search,
} from './search.ts';

export type Proof =
  | { result: 'proved' }
  | { result: 'broken'; trace: PathStep[] }
  /** The budget ran out, so nothing is known. */
  | { result: 'undecided' };

/** Search steps that may still be spent. All claims of a workflow share one. */
export interface Budget {
  left: number;
}

class OutOfBudget extends Error {}

/**
 * Explores a claim frame by frame. What a frame can do depends only on how it is entered, so each branch and each
 * invoked workflow is explored once for each set of facts, and branches are never interleaved.
 */
class Prover implements Search {
  readonly claim: Claim;
  readonly #budget: Budget;
  readonly #endings = new Map<string, Ending[]>();
  readonly #habits = new Map<State, Habits>();

  constructor(claim: Claim, budget: Budget) {
    this.claim = claim;
    this.#budget = budget;
  }

  spend(steps = 1): void {
    if ((this.#budget.left -= steps) < 0) throw new OutOfBudget();
  }

  habitsOf(workflow: Workflow, state: State): Habits {
    let habits = this.#habits.get(state);
    if (!habits) {
      const { allowed_commands: allowed, allowed_tools: tools } = state.definition;
      this.spend(10 + (allowed?.length ?? 0) + (tools?.length ?? 0));
      const works = isWorkedIn(state.definition);
      habits = {
        forbidden: this.claim.forbidsWorking(workflow, state, !works),
        loses: works && this.claim.lostByWorking(workflow, state),
        edits: works && mayChange(state),
      };
      this.#habits.set(state, habits);
    }
    return habits;
  }

  endingsOf(frame: Frame, facts: Facts): Ending[] {
    const key = JSON.stringify([{ ...frame, workflow: frame.workflow.scope }, facts.met, facts.edited]);
    const endings = this.#endings.get(key) ?? new FrameSearch(this, frame).run(facts);
    this.#endings.set(key, endings);
    return endings;
  }

  joinsOf(workflow: Workflow, fork: Fork, event: string, facts: Facts): Ending[] {
    const habits = fork.branches.map(({ initial, terminal }) => {
      const states = statesWithin(workflow, initial, terminal);
      this.spend(states.length);
      return states.map(([home, state]) => this.habitsOf(home, state));
    });
    const edited = facts.edited || habits.flat().some(({ edits }) => edits);
    const losing = habits.flatMap((all, index) => (all.some(({ loses }) => loses) ? [index] : []));
    const branches = fork.branches.map(({ name, initial, terminal }, index) => {
      const disturbed = losing.some((other) => other !== index);
      const frame = { workflow, initial, event, terminal, branch: name, disturbed };
      const endings = this.endingsOf(frame, { met: facts.met, edited });
      return endings.map((ending) => ({ ...ending, met: ending.met && !disturbed, edited }));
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
export function prove(root: Workflow, claim: Claim, budget: Budget): Proof {
  try {
    const frame = { workflow: root, initial: root.definition.initial, disturbed: false };
    new Prover(claim, budget).endingsOf(frame, { met: false, edited: false });
    return { result: 'proved' };
  } catch (thrown) {
    if (thrown instanceof Broken) return { result: 'broken', trace: thrown.trace };
    if (thrown instanceof OutOfBudget) return { result: 'undecided' };
    throw thrown;
  }
}
