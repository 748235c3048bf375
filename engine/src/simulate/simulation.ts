import type { Workflow } from '../language/workflow.ts';
import { MAIN_ACTOR, type Input, type InputMeta, type StartInput } from '../run/inputs.ts';
import type { Outcome, RefusalRule, StepResult, Verdict } from '../run/outcomes.ts';
import { getPosition } from '../run/position.ts';
import type { Run, RunStatus } from '../run/run.ts';
import { start, step } from '../run/step.ts';
import { needsTrees } from '../run/tool-call.ts';
import { describeStanding, isQuestion } from '../run/turn-end.ts';
import type { TreeObservation } from '../tree/facts.ts';
import { createSimulatedAction, describeResult, listCallChanges } from './calls.ts';
import {
  changeFiles,
  getFingerprint,
  observeDisk,
  UNCHANGED_DISK,
  undoViolations,
  type Disk,
} from './disk.ts';
import { needsWatching, type SimulationStep, type ToolStep } from './steps.ts';

export type SimulationOptions = Pick<StartInput, 'inputs' | 'bindings' | 'state'> & {
  /** Watch the files from the start, as in a live run. Otherwise that begins with the first step that needs it. */
  watch?: boolean;
};

/** One input of a run, and what the engine made of it. */
export type SimulationEntry = StepResult & { input: StartInput | Input };

export interface SimulationResult {
  verdict: Verdict;
  /** Where the actor now works, inside a branch or a child too. */
  state: string;
  status: RunStatus;
  reason?: string;
  rule?: RefusalRule;
  /** What the agent is told beside the verdict. */
  notes?: string[];
}

type RunningStep = Exclude<SimulationStep, { inputs: unknown }>;

/** The inputs that one step caused, the first of which has its verdict, and the files afterwards. */
interface Played {
  entries: [SimulationEntry, ...SimulationEntry[]];
  disk: Disk;
}

/** A run with no agent and no project behind it. Its verdicts are the engine's own. */
export class Simulation {
  readonly #workflow: Workflow;
  readonly #disks = new Map<string | undefined, Disk>();
  #options: SimulationOptions;
  #first: Played;
  #taken: (Played & { step: RunningStep })[] = [];

  constructor(workflow: Workflow, options: SimulationOptions) {
    this.#workflow = workflow;
    this.#options = options;
    this.#first = this.#start();
  }

  get run(): Run {
    return getRun(this.#last);
  }

  /** The log since the start, as a stored run would have it. */
  get entries(): SimulationEntry[] {
    return [this.#first, ...this.#taken].flatMap(({ entries }) => entries);
  }

  /** How the start went. If it was refused, so is every step but `inputs`. */
  get started(): SimulationResult {
    return this.#toResult(this.#first);
  }

  /** Takes one step. `{inputs}` starts a new run. */
  apply(next: SimulationStep): SimulationResult {
    if ('inputs' in next) this.#restart({ inputs: next.inputs });
    if ('inputs' in next || this.started.verdict === 'refused') return this.started;

    const notes = !this.#options.watch && needsWatching(next) ? this.#startWatching() : [];
    const meta = { at: (this.#taken.length + 1) * 1000, actor: next.actor ?? MAIN_ACTOR };
    const played = 'tool' in next ? this.#playCall(next, meta) : this.#playInput(next, meta);
    this.#taken.push({ ...played, step: next });
    if ('end_turn' in next && played.entries[0].outcome.verdict !== 'refused')
      notes.push(`The person is told that the run ${describeStanding(this.#workflow, this.run)}`);
    return this.#toResult(played, notes);
  }

  /** Takes back the last step. */
  undo(): void {
    this.#taken.pop();
  }

  get #last(): Played {
    return this.#taken.at(-1) ?? this.#first;
  }

  #start(): Played {
    const { watch, ...options } = this.#options;
    const input: StartInput = { type: 'start', at: 0, actor: MAIN_ACTOR, ...options };
    const first = { input, ...start(this.#workflow, input) };
    const trees = this.#observe(UNCHANGED_DISK, first.run);
    const observed = watch
      ? [this.#step(first.run, { type: 'tree', at: 0, actor: MAIN_ACTOR, ...trees })]
      : [];
    return { entries: [first, ...observed], disk: UNCHANGED_DISK };
  }

  #restart(options: SimulationOptions): void {
    this.#options = { ...this.#options, ...options };
    this.#taken = [];
    this.#first = this.#start();
  }

  /** A run's files are watched from its start or not at all, so the steps so far are played again. */
  #startWatching(): string[] {
    const earlier = this.#taken;
    this.#restart({ watch: true });
    const verdicts = earlier.map(({ step }) => this.apply(step).verdict);
    const differing = earlier.findIndex(
      ({ entries }, index) => entries[0].outcome.verdict !== verdicts[index],
    );
    if (differing < 0) return [];
    return [
      `With the files watched, step ${differing + 1} of this run gets the verdict ${verdicts[differing]}. Begin the script with {"control": "watch"}.`,
    ];
  }

  #step(run: Run, input: Input): SimulationEntry {
    return { input, ...step(this.#workflow, run, input) };
  }

  readonly #findDisk = (fingerprint: string | undefined): Disk =>
    this.#disks.get(fingerprint) ?? UNCHANGED_DISK;

  #observe(disk: Disk, run: Run): { trees?: TreeObservation[] } {
    if (!this.#options.watch) return {};
    this.#disks.set(getFingerprint(disk), disk);
    return { trees: [observeDisk(disk, this.#findDisk(run.checkouts?.[0]?.testsWritten))] };
  }

  #playCall(next: ToolStep, meta: InputMeta): Played {
    const { run } = this;
    const { disk } = this.#last;
    const action = createSimulatedAction(next.tool, next.input);
    const id = `call-${this.#taken.length + 1}`;
    const before =
      this.#options.watch && needsTrees(this.#workflow, run, action, meta.actor) && this.#observe(disk, run);
    const judged = this.#step(run, { type: 'action', ...meta, call: id, action, ...before });
    if (judged.outcome.verdict !== 'allow') return { entries: [judged], disk };

    const call = judged.run.calls.find((one) => one.id === id);
    const changed =
      call?.watch?.kind === 'undo'
        ? undoViolations(disk, judged.run.checkouts?.[0], this.#findDisk)
        : changeFiles(disk, listCallChanges(next, action, call), id);
    const after = call?.watch && this.#observe(changed, judged.run);
    const result = describeResult(next, action, call);
    const ended = this.#step(judged.run, { type: 'result', ...meta, call: id, ...result, ...after });
    return { entries: [judged, ended], disk: changed };
  }

  #playInput(next: Exclude<RunningStep, ToolStep>, meta: InputMeta): Played {
    const outside = 'outside' in next ? next.outside : [];
    const disk = changeFiles(this.#last.disk, outside, `outside-${meta.at}`);
    const input = this.#toInput(next, meta, this.#observe(disk, this.run));
    return { entries: [this.#step(this.run, input)], disk };
  }

  #toInput(
    next: Exclude<RunningStep, ToolStep>,
    meta: InputMeta,
    trees: { trees?: TreeObservation[] },
  ): Input {
    if ('event' in next)
      return { type: 'transition', ...meta, ...trees, event: next.event, data: next.data, from: next.from };
    if ('outside' in next) return { type: 'tree', ...meta, ...trees };
    if ('end_turn' in next)
      return { type: 'turn_end', ...meta, ...trees, asksQuestion: isQuestion(next.end_turn) };
    if ('claim' in next) return { type: 'claim', ...meta, branch: next.claim };
    if ('answer' in next) return { type: 'answer', ...meta, answer: next.answer };
    if ('control' in next) {
      const { control: type } = next;
      if (type === 'watch' || type === 'prompt')
        return { type: type === 'watch' ? 'tree' : type, ...meta, ...trees };
      return { type, ...meta };
    }
    const { approval: decision, review_note: note, edited_context: context } = next;
    return { type: 'decision', ...meta, approval: this.run.pending?.number ?? 0, decision, note, context };
  }

  #toResult(played: Played, ownNotes: string[] = []): SimulationResult {
    const [{ input, outcome }] = played.entries;
    const run = getRun(played);
    const notes = [...played.entries.flatMap((entry) => collectNotes(entry.outcome)), ...ownNotes];
    return {
      verdict: outcome.verdict,
      state: getPosition(this.#workflow, run, input.actor).state.name,
      status: run.status,
      ...('reason' in outcome && { reason: outcome.reason }),
      ...('rule' in outcome && { rule: outcome.rule }),
      ...(notes.length > 0 && { notes }),
    };
  }
}

const getRun = ({ entries }: Played): Run => (entries.at(-1) ?? entries[0]).run;

function collectNotes(outcome: Outcome): string[] {
  const waived = outcome.verdict === 'allow' ? outcome.observed : undefined;
  return [
    ...(waived ? [`Allowed only by observe mode: ${waived.reason}`] : []),
    ...('notes' in outcome ? outcome.notes : []),
  ];
}

export const createSimulation = (workflow: Workflow, options: SimulationOptions = {}): Simulation =>
  new Simulation(workflow, options);
