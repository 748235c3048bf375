import {
  createSimulation,
  takeSnapshot,
  type SimulationResult,
  type SimulationStep,
  type Workflow,
} from '@statewright/engine/internal';
import { highlightRun } from './highlight.ts';
import { parseEventData, formatExampleData } from './steps.ts';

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
    const simulation = createSimulation(workflow, { watch: true });
    const played = this.steps.map((step): PlayedStep => ({ step, result: simulation.apply(step) }));
    const { run, started, entries } = simulation;
    const events = entries.flatMap((entry) => entry.events);
    return { played, started, run, events, snapshot: takeSnapshot(workflow, run) };
  });

  readonly highlight = $derived(this.current && highlightRun(this.current.run, this.current.events));

  readonly #exampleData = $derived(formatExampleData(this.current?.snapshot.output));
  /** The JSON that goes with the next event, however that is sent. It begins as an example of the state's output. */
  eventData = $derived(this.#exampleData);

  /** The frames whose events are on the canvas: not those that wait for an invoked workflow. */
  readonly #senders = $derived.by(() => {
    const run = this.current?.run;
    if (run?.status !== 'active') return [];
    const frames = run.frame.fork?.branches ?? [{ name: undefined, frame: run.frame }];
    return frames.filter(({ frame }) => !frame.ended && !frame.child);
  });
  readonly sendingStates = $derived(this.#senders.map(({ frame }) => frame.state));

  constructor(workflow: () => Workflow | undefined) {
    this.#workflow = workflow;
  }

  addStep(step: SimulationStep): void {
    this.steps = 'inputs' in step ? [step] : [...this.steps, step];
  }

  /** With `from`, the agent first takes the branch of the fork that is in that state. Throws if the data is no JSON. */
  sendEvent(event: string, from?: string): void {
    const typed = this.eventData === this.#exampleData ? undefined : { data: parseEventData(this.eventData) };
    const branches = this.#senders.filter(({ frame }) => frame.state === from).map(({ name }) => name);
    const [claim] = branches;
    if (claim !== undefined && !branches.includes(this.current?.snapshot.branch)) this.addStep({ claim });
    this.addStep({ event, data: typed ? typed.data : parseEventData(this.eventData) });
  }

  /** The steps and their verdicts, as `statewright simulate` reads them. */
  get script(): string {
    const played = this.current?.played ?? [];
    const lines: object[] = played.map(({ step, result }) => ({ ...step, expect: result.verdict }));
    // The command line does not watch the files unless a step needs it, so a script asks for that if it matters.
    const workflow = this.#workflow();
    const unwatched = workflow && createSimulation(workflow);
    if (played.some(({ step, result }) => unwatched?.apply(step).verdict !== result.verdict))
      lines.unshift({ control: 'watch' });
    return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
  }
}
