import { toActionRequest, toResultRequest, type RunnerInput } from '@statewright/api';
import { removeDiffs } from '@statewright/api/diffs';
import {
  compile,
  buildCostReport,
  type CostReport,
  type ModelUsage,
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

const createInputMeta = (): InputMeta => ({ at: Date.now(), actor: MAIN_ACTOR });

function toEngineInput(input: RunnerInput): Input {
  if (input.type === 'call') return { ...toActionRequest(input), ...createInputMeta() };
  if (input.type === 'result') return { ...toResultRequest(input), ...createInputMeta() };
  return { ...input, ...createInputMeta() };
}

export function startLocalRun(
  source: WorkflowSource,
  how: Pick<StartInput, 'inputs' | 'bindings' | 'projectChecks' | 'state'> = {},
): LocalRun {
  const input: StartInput = { type: 'start', ...createInputMeta(), ...how };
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
    return this.#applyInput(removeDiffs(toEngineInput(input)));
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
      ...createInputMeta(),
      type: 'decision',
      approval: number,
      decision,
      note,
      by: 'terminal',
    });
  }

  /** Whatever happened to the files while no runner was here counts as a change. */
  resume(): void {
    this.#applyInput({ ...createInputMeta(), type: 'resume' });
  }

  #applyInput(input: Input): InputResult {
    const { run, outcome, events } = step(this.workflow, this.run, input);
    this.#localRun.run = run;
    this.#localRun.log.push(input);
    this.#save();
    return { outcome, events };
  }
}
