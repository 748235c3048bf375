import {
  createSimulation,
  takeSnapshot,
  type SimulationResult,
  type SimulationStep,
  type Workflow,
} from '@statewright/engine/internal';
import { runLight } from './light.ts';

export interface Played {
  step: SimulationStep;
  result: SimulationResult;
}

/** A simulated run. It keeps only the steps, and plays them again whenever the workflow is edited. */
export class Trial {
  steps = $state.raw<SimulationStep[]>([]);
  readonly #workflow: () => Workflow | undefined;

  readonly now = $derived.by(() => {
    const workflow = this.#workflow();
    if (!workflow) return undefined;
    const simulation = createSimulation(workflow);
    const played = this.steps.map((step): Played => ({ step, result: simulation.apply(step) }));
    const { run, started, entries } = simulation;
    const events = entries.flatMap((entry) => entry.events);
    return { played, started, run, events, snapshot: takeSnapshot(workflow, run) };
  });

  readonly light = $derived(this.now && runLight(this.now.run, this.now.events));

  constructor(workflow: () => Workflow | undefined) {
    this.#workflow = workflow;
  }

  take(step: SimulationStep): void {
    this.steps = 'inputs' in step ? [step] : [...this.steps, step];
  }

  /** The steps and their verdicts, as `statewright simulate` reads them. */
  get script(): string {
    const played = this.now?.played ?? [];
    return played
      .map(({ step, result }) => `${JSON.stringify({ ...step, expect: result.verdict })}\n`)
      .join('');
  }
}
