// Turns a call and its result, as hooks and runners report them, into the engine's inputs.
// The gateway and a runner with no gateway both use it, so that they judge and log the same thing.
import { describe, type Call, type Facts } from '@statewright/engine/internal';
import type { TreeObservation } from '@statewright/engine/tree-facts';
import type { CallResult } from './schemas/hook.ts';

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
