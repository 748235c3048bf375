// Turns what hooks and runners report into the engine's inputs. The gateway uses it, and so do the runner and the SDK
// when there is no gateway, so that all judge and log the same thing.
import { describe, isQuestion, type Call, type Facts, type Input } from '@statewright/engine/internal';
import type { TreeObservation } from '@statewright/engine/tree-facts';
import type { CallResult } from './schemas/hook.ts';

/** An engine input without its time. The time is added when the step is taken, so the log is in time order. */
export type StepRequest<I = Input> = I extends unknown ? Omit<I, 'at' | 'actor'> & { actor?: string } : never;

type Reported<T> = T & { actor?: string; trees?: TreeObservation[] };

export const toActionRequest = ({
  id,
  call,
  facts,
  actor,
  trees,
}: Reported<{ id: string; call: Call; facts: Facts }>) => ({
  type: 'action' as const,
  actor,
  call: id,
  action: describe(call, facts),
  trees,
});

export const toResultRequest = ({
  id,
  status,
  exit_code,
  printed_status,
  cwd,
  output_bytes,
  output,
  tests,
  actor,
  trees,
}: Reported<CallResult>) => ({
  type: 'result' as const,
  actor,
  call: id,
  status,
  exitCode: exit_code,
  printedStatus: printed_status,
  cwd,
  tests,
  trees,
  outputBytes: output_bytes ?? (output === undefined ? undefined : new TextEncoder().encode(output).length),
});

/** The agent's message itself stays out of the log. */
export const toTurnEndRequest = ({
  message,
  repeated,
  actor,
  trees,
}: Reported<{ message?: string; repeated?: boolean }>) => ({
  type: 'turn_end' as const,
  actor,
  trees,
  asksQuestion: message !== undefined && isQuestion(message),
  repeated,
});
