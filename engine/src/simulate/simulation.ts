import { describe } from '../calls/describe.ts';
import { resolvePath, type Place } from '../calls/paths.ts';
import { findTool } from '../calls/tools.ts';
import { listCallTargets } from '../calls/targets.ts';
import type { Action } from '../calls/types.ts';
import { getOwn } from '../json.ts';
import type { Workflow } from '../language/workflow.ts';
import { MAIN_ACTOR, type Input, type InputMeta, type StartInput } from '../run/inputs.ts';
import type { Outcome, RefusalRule, StepResult, Verdict } from '../run/outcomes.ts';
import { getPosition } from '../run/position.ts';
import type { Run, RunStatus } from '../run/run.ts';
import { start, step } from '../run/step.ts';
import type { SimulationStep } from './steps.ts';

const PLACE: Place = { root: '/project', cwd: '/project', home: '/home/user', temp: ['/tmp'] };

/** Stands in where a step names only the file, or `"expect": "deny"` would pass because the call is unreadable. */
const ONE_LINE = { Edit: { old_string: 'old', new_string: 'new' }, Write: { content: 'new' } };

export type SimulationOptions = Pick<StartInput, 'inputs' | 'bindings' | 'state'>;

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

/** A call in a project where every file exists and is one line long. */
export function createSimulatedAction(tool: string, input: Record<string, unknown> = {}): Action {
  const name = findTool(tool)?.name ?? tool;
  const call = { tool: name, input: { ...getOwn<object>(ONE_LINE, name), ...input } };
  const files = listCallTargets(call).map(({ path }) => {
    const real = resolvePath(PLACE.cwd, path.replace(/^~(?=\/|$)/, PLACE.home ?? ''));
    return [path, { real, exists: true, lines: 1 }] as const;
  });
  return describe(call, { ...PLACE, files: Object.fromEntries(files) });
}

/** A run with no agent and no project behind it. Its verdicts are the engine's own. */
export class Simulation {
  readonly #workflow: Workflow;
  readonly #options: SimulationOptions;
  #first: SimulationEntry;
  /** For each step, the inputs that it caused. */
  #taken: SimulationEntry[][] = [];

  constructor(workflow: Workflow, options: SimulationOptions) {
    this.#workflow = workflow;
    this.#options = options;
    this.#first = this.#start(options.inputs);
  }

  get run(): Run {
    return (this.#taken.at(-1)?.at(-1) ?? this.#first).run;
  }

  /** The log since the start, as a stored run would have it. */
  get entries(): SimulationEntry[] {
    return [this.#first, ...this.#taken.flat()];
  }

  /** How the start went. If it was refused, so is every step but `inputs`. */
  get started(): SimulationResult {
    return this.#toResult([this.#first], MAIN_ACTOR);
  }

  /** Takes one step. `{inputs}` starts a new run. */
  apply(next: SimulationStep): SimulationResult {
    if ('inputs' in next) {
      this.#first = this.#start(next.inputs);
      this.#taken = [];
    }
    if ('inputs' in next || this.#first.outcome.verdict === 'refused') return this.started;

    const meta = { at: (this.#taken.length + 1) * 1000, actor: next.actor ?? MAIN_ACTOR };
    const input = this.#toInput(next, meta);
    const judged = this.#step(this.run, input);
    const caused: [SimulationEntry, ...SimulationEntry[]] = [judged];
    if ('tool' in next && input.type === 'action' && judged.outcome.verdict === 'allow') {
      const { exit_code: exitCode = 0, output_bytes: outputBytes = 0 } = next;
      const end =
        input.action.command === undefined
          ? ({ status: exitCode === 0 ? 'done' : 'failed' } as const)
          : ({ status: 'done', exitCode } as const);
      caused.push(this.#step(judged.run, { type: 'result', ...meta, call: input.call, outputBytes, ...end }));
    }
    this.#taken.push(caused);
    return this.#toResult(caused, meta.actor);
  }

  /** Takes back the last step. */
  undo(): void {
    this.#taken.pop();
  }

  #start(inputs: StartInput['inputs']): SimulationEntry {
    const input: StartInput = { type: 'start', at: 0, actor: MAIN_ACTOR, ...this.#options, inputs };
    return { input, ...start(this.#workflow, input) };
  }

  #step(run: Run, input: Input): SimulationEntry {
    return { input, ...step(this.#workflow, run, input) };
  }

  #toInput(next: Exclude<SimulationStep, { inputs: unknown }>, meta: InputMeta): Input {
    if ('tool' in next) {
      const action = createSimulatedAction(next.tool, next.input);
      return { type: 'action', ...meta, call: `call-${this.#taken.length + 1}`, action };
    }
    if ('event' in next)
      return { type: 'transition', ...meta, event: next.event, data: next.data, from: next.from };
    if ('claim' in next) return { type: 'claim', ...meta, branch: next.claim };
    if ('control' in next) return { type: next.control, ...meta };
    if ('answer' in next) return { type: 'answer', ...meta, answer: next.answer };
    const { approval: decision, review_note: note, edited_context: context } = next;
    return { type: 'decision', ...meta, approval: this.run.pending?.number ?? 0, decision, note, context };
  }

  #toResult(caused: [SimulationEntry, ...SimulationEntry[]], actor: string): SimulationResult {
    const [{ outcome }] = caused;
    const { run } = caused.at(-1) ?? caused[0];
    const notes = caused.flatMap((entry) => collectNotes(entry.outcome));
    return {
      verdict: outcome.verdict,
      state: getPosition(this.#workflow, run, actor).state.name,
      status: run.status,
      ...('reason' in outcome && { reason: outcome.reason }),
      ...('rule' in outcome && { rule: outcome.rule }),
      ...(notes.length > 0 && { notes }),
    };
  }
}

function collectNotes(outcome: Outcome): string[] {
  const waived = outcome.verdict === 'allow' ? outcome.observed : undefined;
  return [
    ...(waived ? [`Allowed only by observe mode: ${waived.reason}`] : []),
    ...('notes' in outcome ? outcome.notes : []),
  ];
}

export const createSimulation = (workflow: Workflow, options: SimulationOptions = {}): Simulation =>
  new Simulation(workflow, options);
