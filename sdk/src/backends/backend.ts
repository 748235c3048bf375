import type { Transport } from '@statewright/client';
import type { Fields } from '../types.ts';

/** How a wait for a person ended. `notes` tell the agent, and `note` is the reviewer's own. */
export interface Reply {
  approved: boolean;
  note?: string;
  notes: string[];
}

/** Whatever holds a session's run. Hook events reach it through `transport`. The methods stand for workflow tools. */
export interface Backend {
  readonly transport: Transport;
  /** The workflow's own file, which the agent may not change. */
  readonly file?: string;
  /** `stamp` is from the reply to the hook event that announced the start. */
  start(stamp: string | undefined): Promise<void>;
  transition(request: {
    event: string;
    data?: Fields;
  }): Promise<{ refusal?: string; pending: boolean; notes: string[] }>;
  /** Gives nothing if there is nobody to wait for. `observe` sends the working tree as it is now. */
  waitForPerson(signal: AbortSignal, observe: () => Promise<unknown>): Promise<Reply | undefined>;
}
