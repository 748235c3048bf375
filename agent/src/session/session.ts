import type { RunnerInput } from '@statewright/api';
import type { Call, Run, Step, Workflow } from '@statewright/engine';
import type { ToolSpec } from '../model/model.ts';

export type Taken = Pick<Step, 'outcome' | 'events'>;

export interface Decision {
  approved: boolean;
  note?: string;
}

/** Holds one run, in this process or at the gateway, and takes its inputs. */
export interface Session {
  readonly id: string;
  readonly name: string;
  readonly workflow: Workflow;
  readonly actor: string;
  /** As it stood after the last input. */
  readonly run: Run;
  /** The run's page in the editor. */
  readonly url?: string;
  send(input: RunnerInput): Promise<Taken>;
  /** Only where whoever is at this terminal may decide an approval. */
  decide?(decision: Decision): Taken;
  /** Only where people elsewhere can: resolves once the run no longer waits, with any decision. */
  settled?(signal: AbortSignal): Promise<Decision | undefined>;
  /** Tools that the gateway judges and forwards itself. */
  proxy?: {
    tools: ToolSpec[];
    call(call: Call, signal: AbortSignal): Promise<{ output: string; ok: boolean }>;
  };
  /** Offers a result file on the run's page. */
  upload?(name: string, content: Buffer): Promise<void>;
}
