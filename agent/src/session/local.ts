import type { RunnerInput } from '@statewright/api';
import {
  compile,
  buildCostReport,
  type CostReport,
  type ModelUsage,
  describe,
  MAIN_ACTOR,
  start,
  step,
  type ChildDefinitions,
  type Definition,
  type Input,
  type Run,
  type InputMeta,
  type StartInput,
  type Workflow,
} from '@statewright/engine/internal';
import { randomBytes } from 'node:crypto';
import { UsageError } from '../errors.ts';
import type { AgentEvent } from '../events.ts';
import type { Decision, Session, Taken } from './session.ts';

export interface Source {
  name: string;
  definition: Definition;
  children: ChildDefinitions;
}

/** All of a run that no gateway holds, as plain JSON. */
export interface LocalRun extends Source {
  id: string;
  run: Run;
  log: [StartInput, ...Input[]];
  usage: ModelUsage[];
}

const stamp = (): InputMeta => ({ at: Date.now(), actor: MAIN_ACTOR });

function toInput(input: RunnerInput): Input {
  switch (input.type) {
    case 'call':
      return { ...stamp(), type: 'action', call: input.id, action: describe(input.call, input.facts) };
    case 'result': {
      const { id, status, exit_code, output_bytes } = input;
      return { ...stamp(), type: 'result', call: id, status, exitCode: exit_code, outputBytes: output_bytes };
    }
    default:
      return { ...input, ...stamp() };
  }
}

export function startLocal(
  source: Source,
  how: Pick<StartInput, 'inputs' | 'bindings' | 'state'> = {},
): LocalRun {
  const input: StartInput = { type: 'start', ...stamp(), ...how };
  const { run, outcome } = start(compile(source.definition, source.children), input);
  if (outcome.verdict === 'refused') throw new UsageError(outcome.reason);
  return { ...source, id: randomBytes(5).toString('hex'), run, log: [input], usage: [] };
}

export class LocalSession implements Session {
  readonly id: string;
  readonly name: string;
  readonly actor = MAIN_ACTOR;
  readonly workflow: Workflow;
  readonly #held: LocalRun;
  readonly #save: () => void;

  /** Changes `held` in place, and calls `save` before it answers. */
  constructor(held: LocalRun, save: () => void = () => {}) {
    this.id = held.id;
    this.name = held.name;
    this.workflow = compile(held.definition, held.children);
    this.#held = held;
    this.#save = save;
  }

  get run(): Run {
    return this.#held.run;
  }

  async send(input: RunnerInput): Promise<Taken> {
    return this.#take(toInput(input));
  }

  record(event: AgentEvent): void {
    if (event.event !== 'llm_response') return;
    const { state, workflow, prompt_tokens, completion_tokens } = event;
    this.#held.usage.push({ state, workflow, prompt_tokens, completion_tokens });
  }

  async report(): Promise<CostReport> {
    const { log, usage } = this.#held;
    return buildCostReport(
      this.workflow,
      log.map((input) => ({ input })),
      usage,
    );
  }

  decide({ approved, note }: Decision): Taken {
    const { number = 0, expiresAt = Infinity } = this.run.pending ?? {};
    const decision = Date.now() >= expiresAt ? 'expired' : approved ? 'approved' : 'rejected';
    return this.#take({ ...stamp(), type: 'decision', approval: number, decision, note, by: 'terminal' });
  }

  /** Whatever happened to the files while no runner was here counts as a change. */
  resume(): void {
    this.#take({ ...stamp(), type: 'resume' });
  }

  #take(input: Input): Taken {
    const { run, outcome, events } = step(this.workflow, this.run, input);
    this.#held.run = run;
    this.#held.log.push(input);
    this.#save();
    return { outcome, events };
  }
}
