import type { CallResult, HookRequest } from '@statewright/api';
import type { Call } from '@statewright/engine/internal';
import type { GatewayReply, SessionOptions } from '../sessions/session.ts';

export type StartSource = NonNullable<Extract<HookRequest, { event: 'start' }>['source']>;

/** A tool call in the engine's tool names. */
export interface HostCall extends Call {
  /** A tool of the gateway's MCP server. */
  own?: boolean;
  /** Where it runs, if not in the session's folder. */
  cwd?: string;
}

/** `output` is all that the model was shown. */
export type HostResult = CallResult & {
  /** Where the host saved the whole output, if it showed only a part. */
  outputFile?: string;
  /** The command ran in a sandbox that drops what a Node process writes to its parent. */
  losesChildOutput?: boolean;
  /** From the result of a load that could not be stamped. */
  run_id?: string;
};

/** What happened in a host, in terms that are the same for all of them. */
export type HostEvent =
  /** `previous` is the conversation that a fork was made from, where the adapter could find that out. */
  | { type: 'start'; source: StartSource; previous?: string }
  /** `person` is false for a host's own notifications. `task` is what the person wrote. */
  | { type: 'prompt'; person: boolean; task?: string }
  /** The person typed `/statewright`, followed by `words`. */
  | { type: 'command'; words: string }
  /** `person` marks the call that carries out the person's command, and `task` is the task that it names. */
  | { type: 'call'; id: string; call: HostCall; person?: boolean; task?: string }
  | { type: 'result'; result: HostResult }
  /** The agent's turn ends with `message`. `repeated` says that it was sent back in this turn already. */
  | { type: 'stop'; message?: string; repeated?: boolean }
  /** Asks where the session stands, and changes nothing. */
  | { type: 'status' };

export type SessionEvent = HostEvent & { session: SessionOptions };

export type EventOfType<Type extends HostEvent['type']> = Extract<HostEvent, { type: Type }>;

/** The verdict is final. `fault` is set when it was reached without the gateway, and says why. */
export type Answer = GatewayReply & { fault?: unknown };
