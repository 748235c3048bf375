import type { RunnerInput } from '@statewright/api';
import type { Call, CostReport, Run, StepResult, Workflow } from '@statewright/engine/internal';
import type { AgentEvent } from '../events.ts';
import type { ToolSpec } from '../model/model.ts';

export type InputResult = Pick<StepResult, 'outcome' | 'events'>;

export interface ApprovalDecision {
  approved: boolean;
  note?: string;
}

/** Holds one run, in this process or at the gateway, and takes its inputs. */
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
  /** Only where whoever is at this terminal may decide an approval. */
  decide?(decision: ApprovalDecision): InputResult;
  /** Only where people elsewhere can: resolves once they have replied. */
  waitForReply?(signal: AbortSignal): Promise<void>;
  /** What they decided last. */
  readonly decision?: ApprovalDecision;
  /** Tools that the gateway judges and forwards itself. */
  proxy?: {
    tools: ToolSpec[];
    call(call: Call, signal: AbortSignal): Promise<{ output: string; ok: boolean }>;
  };
  /** Offers a result file on the run's page. */
  upload?(name: string, content: Buffer): Promise<void>;
}
