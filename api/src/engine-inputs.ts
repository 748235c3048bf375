// Turns a call and its result, as hooks and runners report them, into the engine's inputs.
// The gateway and a runner with no gateway both use it, so that they judge and log the same thing.
import { describe, type Call, type Facts } from '@statewright/engine/internal';
import type { CallResult } from './schemas/hook.ts';

type WithActor<T> = T & { actor?: string };

export const toActionRequest = ({
  id,
  call,
  facts,
  actor,
}: WithActor<{ id: string; call: Call; facts: Facts }>) => ({
  type: 'action' as const,
  actor,
  call: id,
  action: describe(call, facts),
});

export const toResultRequest = ({
  id,
  status,
  exit_code,
  cwd,
  output_bytes,
  output,
  actor,
}: WithActor<CallResult>) => ({
  type: 'result' as const,
  actor,
  call: id,
  status,
  exitCode: exit_code,
  cwd,
  outputBytes: output_bytes ?? (output === undefined ? undefined : new TextEncoder().encode(output).length),
});
