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
import type { ApprovalDecision, RunSession, InputResult } from './session.ts';

export interface WorkflowSource {
  name: string;
  definition: Definition;
  children: ChildDefinitions;
}

/** All of a run that no gateway holds, as plain JSON. */
export interface LocalRun extends WorkflowSource {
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

export function startLocalRun(
  source: WorkflowSource,
  how: Pick<StartInput, 'inputs' | 'bindings' | 'state'> = {},
): LocalRun {
  const input: StartInput = { type: 'start', ...stamp(), ...how };
  const { run, outcome } = start(compile(source.definition, source.children), input);
  if (outcome.verdict === 'refused') throw new UsageError(outcome.reason);
  return { ...source, id: randomBytes(5).toString('hex'), run, log: [input], usage: [] };
}

export class LocalSession implements RunSession {
  readonly id: string;
  readonly name: string;
  readonly actor = MAIN_ACTOR;
  readonly workflow: Workflow;
  readonly #localRun: LocalRun;
  readonly #save: () => void;

  /** Changes `localRun` in place, and calls `save` before it answers. */
  constructor(localRun: LocalRun, save: () => void = () => {}) {
    this.id = localRun.id;
    this.name = localRun.name;
    this.workflow = compile(localRun.definition, localRun.children);
    this.#localRun = localRun;
    this.#save = save;
  }

  get run(): Run {
    return this.#localRun.run;
  }

  async send(input: RunnerInput): Promise<InputResult> {
    return this.#applyInput(toInput(input));
  }

  record(event: AgentEvent): void {
    if (event.event !== 'llm_response') return;
    const { state, workflow, prompt_tokens, completion_tokens } = event;
    this.#localRun.usage.push({ state, workflow, prompt_tokens, completion_tokens });
  }

  async report(): Promise<CostReport> {
    const { log, usage } = this.#localRun;
    return buildCostReport(
      this.workflow,
      log.map((input) => ({ input })),
      usage,
    );
  }

  decide({ approved, note }: ApprovalDecision): InputResult {
    const { number = 0, expiresAt = Infinity } = this.run.pending ?? {};
    const decision = Date.now() >= expiresAt ? 'expired' : approved ? 'approved' : 'rejected';
    return this.#applyInput({
      ...stamp(),
      type: 'decision',
      approval: number,
      decision,
      note,
      by: 'terminal',
    });
  }

  /** Whatever happened to the files while no runner was here counts as a change. */
  resume(): void {
    this.#applyInput({ ...stamp(), type: 'resume' });
  }

  #applyInput(input: Input): InputResult {
    const { run, outcome, events } = step(this.workflow, this.run, input);
    this.#localRun.run = run;
    this.#localRun.log.push(input);
    this.#save();
    return { outcome, events };
  }
}
