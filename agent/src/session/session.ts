import type { RunnerInput } from '@statewright/api';
import type { Call, CostReport, Run, StepResult, Workflow } from '@statewright/engine/internal';
import type { AgentEvent } from '../events.ts';
import type { ToolSpec } from '../model/model.ts';

export type InputResult = Pick<StepResult, 'outcome' | 'events'>;

export interface ApprovalDecision {
  approved: boolean;
  note?: string;
}

/** The runner's access to one run, which is stored either on this machine or at the gateway. */
export interface RunSession {
  readonly id: string;
  readonly name: string;
  readonly workflow: Workflow;
  readonly actor: string;
  /** As it stood after the last input. */
  readonly run: Run;
  /** The run's page in the editor. */
  readonly url?: string;
  send(input: RunnerInput): Promise<InputResult>;
  /** Keeps one of the runner's own events with the run. */
  record(event: AgentEvent): void;
  report(): Promise<CostReport>;
  /** Local runs only. At the gateway, an approval needs a person's credential. */
  decide?(decision: ApprovalDecision): InputResult;
  /** Gateway runs only: resolves once somebody has decided or answered there. */
  waitForReply?(signal: AbortSignal): Promise<void>;
  /** The latest decision at the gateway. */
  readonly decision?: ApprovalDecision | 'voided';
  /** Tools that the gateway judges and forwards itself. */
  proxy?: {
    tools: ToolSpec[];
    call(call: Call, signal: AbortSignal): Promise<{ output: string; ok: boolean }>;
  };
  /** Offers a result file on the run's page. */
  upload?(name: string, content: Buffer): Promise<void>;
}
