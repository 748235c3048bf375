import { describe } from '../calls/describe.ts';
import { resolvePath, type Place } from '../calls/paths.ts';
import { findTool } from '../calls/tools.ts';
import { targetsOf } from '../calls/targets.ts';
import type { Action } from '../calls/types.ts';
import { own } from '../json.ts';
import type { Workflow } from '../language/workflow.ts';
import { MAIN, type Input, type Stamp, type StartInput } from '../run/inputs.ts';
import type { Outcome, Rule, Step, Verdict } from '../run/outcomes.ts';
import { positionOf } from '../run/position.ts';
import type { Run, RunStatus } from '../run/run.ts';
import { start, step } from '../run/step.ts';
import type { SimulationStep } from './steps.ts';

const PLACE: Place = { root: '/project', cwd: '/project', home: '/home/user', temp: ['/tmp'] };

/** Stands in where a step names only the file, or `"expect": "deny"` would pass because the call is unreadable. */
const ONE_LINE = { Edit: { old_string: 'old', new_string: 'new' }, Write: { content: 'new' } };

export type SimulationOptions = Pick<StartInput, 'inputs' | 'bindings' | 'state'>;

/** One input of a run, and what the engine made of it. */
export type Entry = Step & { input: StartInput | Input };

export interface SimulationResult {
  verdict: Verdict;
  /** Where the actor now works, inside a branch or a child too. */
  state: string;
  status: RunStatus;
  reason?: string;
  rule?: Rule;
  /** What the agent is told beside the verdict. */
  notes?: string[];
}

/** A call in a project where every file exists and is one line long. */
export function simulatedAction(tool: string, input: Record<string, unknown> = {}): Action {
  const name = findTool(tool)?.name ?? tool;
  const call = { tool: name, input: { ...own<object>(ONE_LINE, name), ...input } };
  const files = targetsOf(call).map(({ path }) => {
    const real = resolvePath(PLACE.cwd, path.replace(/^~(?=\/|$)/, PLACE.home ?? ''));
    return [path, { real, exists: true, lines: 1 }] as const;
  });
  return describe(call, { ...PLACE, files: Object.fromEntries(files) });
}

/** A run with no agent and no project behind it. Its verdicts are the engine's own. */
export class Simulation {
  readonly #workflow: Workflow;
  readonly #options: SimulationOptions;
  #first: Entry;
  /** For each step, the inputs that it caused. */
  #taken: Entry[][] = [];

  constructor(workflow: Workflow, options: SimulationOptions) {
    this.#workflow = workflow;
    this.#options = options;
    this.#first = this.#start(options.inputs);
  }

  get run(): Run {
    return (this.#taken.at(-1)?.at(-1) ?? this.#first).run;
  }

  /** The log since the start, as a stored run would have it. */
  get entries(): Entry[] {
    return [this.#first, ...this.#taken.flat()];
  }

  /** How the start went. If it was refused, so is every step but `inputs`. */
  get started(): SimulationResult {
    return this.#resultOf([this.#first], MAIN);
  }

  /** Takes one step. `{inputs}` starts a new run. */
  apply(next: SimulationStep): SimulationResult {
    if ('inputs' in next) {
      this.#first = this.#start(next.inputs);
      this.#taken = [];
    }
    if ('inputs' in next || this.#first.outcome.verdict === 'refused') return this.started;

    const stamp = { at: (this.#taken.length + 1) * 1000, actor: next.actor ?? MAIN };
    const input = this.#inputOf(next, stamp);
    const judged = this.#step(this.run, input);
    const caused: [Entry, ...Entry[]] = [judged];
    if ('tool' in next && input.type === 'action' && judged.outcome.verdict === 'allow') {
      const { exit_code: exitCode = 0, output_bytes: outputBytes = 0 } = next;
      const end =
        input.action.command === undefined
          ? ({ status: exitCode === 0 ? 'done' : 'failed' } as const)
          : ({ status: 'done', exitCode } as const);
      caused.push(
        this.#step(judged.run, { type: 'result', ...stamp, call: input.call, outputBytes, ...end }),
      );
    }
    this.#taken.push(caused);
    return this.#resultOf(caused, stamp.actor);
  }

  /** Takes back the last step. */
  undo(): void {
    this.#taken.pop();
  }

  #start(inputs: StartInput['inputs']): Entry {
    const input: StartInput = { type: 'start', at: 0, actor: MAIN, ...this.#options, inputs };
    return { input, ...start(this.#workflow, input) };
  }

  #step(run: Run, input: Input): Entry {
    return { input, ...step(this.#workflow, run, input) };
  }

  #inputOf(next: Exclude<SimulationStep, { inputs: unknown }>, stamp: Stamp): Input {
    if ('tool' in next) {
      const action = simulatedAction(next.tool, next.input);
      return { type: 'action', ...stamp, call: `call-${this.#taken.length + 1}`, action };
    }
    if ('event' in next)
      return { type: 'transition', ...stamp, event: next.event, data: next.data, from: next.from };
    if ('claim' in next) return { type: 'claim', ...stamp, branch: next.claim };
    if ('control' in next) return { type: next.control, ...stamp };
    if ('answer' in next) return { type: 'answer', ...stamp, answer: next.answer };
    const { approval: decision, review_note: note, edited_context: context } = next;
    return { type: 'decision', ...stamp, approval: this.run.pending?.number ?? 0, decision, note, context };
  }

  #resultOf(caused: [Entry, ...Entry[]], actor: string): SimulationResult {
    const [{ outcome }] = caused;
    const { run } = caused.at(-1) ?? caused[0];
    const notes = caused.flatMap((entry) => notesOf(entry.outcome));
    return {
      verdict: outcome.verdict,
      state: positionOf(this.#workflow, run, actor).state.name,
      status: run.status,
      ...('reason' in outcome && { reason: outcome.reason }),
      ...('rule' in outcome && { rule: outcome.rule }),
      ...(notes.length > 0 && { notes }),
    };
  }
}

function notesOf(outcome: Outcome): string[] {
  const waived = outcome.verdict === 'allow' ? outcome.observed : undefined;
  return [
    ...(waived ? [`Allowed only by observe mode: ${waived.reason}`] : []),
    ...('notes' in outcome ? outcome.notes : []),
  ];
}

export const createSimulation = (workflow: Workflow, options: SimulationOptions = {}): Simulation =>
  new Simulation(workflow, options);
