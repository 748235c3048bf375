import {
  createSimulation,
  takeSnapshot,
  type SimulationResult,
  type SimulationStep,
  type Workflow,
} from '@statewright/engine/internal';
import { highlightRun } from './highlight.ts';

export interface PlayedStep {
  step: SimulationStep;
  result: SimulationResult;
}

/** A simulated run. It keeps only the steps, and plays them again whenever the workflow is edited. */
export class SimulatedRun {
  steps = $state.raw<SimulationStep[]>([]);
  readonly #workflow: () => Workflow | undefined;

  readonly current = $derived.by(() => {
    const workflow = this.#workflow();
    if (!workflow) return undefined;
    const simulation = createSimulation(workflow);
    const played = this.steps.map((step): PlayedStep => ({ step, result: simulation.apply(step) }));
    const { run, started, entries } = simulation;
    const events = entries.flatMap((entry) => entry.events);
    return { played, started, run, events, snapshot: takeSnapshot(workflow, run) };
  });

  readonly highlight = $derived(this.current && highlightRun(this.current.run, this.current.events));

  constructor(workflow: () => Workflow | undefined) {
    this.#workflow = workflow;
  }

  addStep(step: SimulationStep): void {
    this.steps = 'inputs' in step ? [step] : [...this.steps, step];
  }

  /** The steps and their verdicts, as `statewright simulate` reads them. */
  get script(): string {
    const played = this.current?.played ?? [];
    return played
      .map(({ step, result }) => `${JSON.stringify({ ...step, expect: result.verdict })}\n`)
      .join('');
  }
}
