// How a call and its result, from a hook or a runner, become the engine's inputs.
import type { CallResult } from '@statewright/api';
import { describe, type Call, type Facts } from '@statewright/engine/internal';
import type { StepRequest } from './runs.ts';

type WithActor<T> = T & { actor?: string };

export const toActionRequest = ({
  id,
  call,
  facts,
  actor,
}: WithActor<{ id: string; call: Call; facts: Facts }>): StepRequest => ({
  type: 'action',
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
}: WithActor<CallResult>): StepRequest => ({
  type: 'result',
  actor,
  call: id,
  status,
  exitCode: exit_code,
  cwd,
  outputBytes: output_bytes ?? (output === undefined ? undefined : Buffer.byteLength(output)),
});
