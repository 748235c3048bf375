// How a call and its result, from a hook or a runner, become the engine's inputs.
import type { CallResult } from '@statewright/api';
import { describe, type Call, type Facts } from '@statewright/engine/internal';
import type { Request } from './runs.ts';

type Sent<T> = T & { actor?: string };

export const actionRequest = ({
  id,
  call,
  facts,
  actor,
}: Sent<{ id: string; call: Call; facts: Facts }>): Request => ({
  type: 'action',
  actor,
  call: id,
  action: describe(call, facts),
});

export const resultRequest = ({
  id,
  status,
  exit_code,
  cwd,
  output_bytes,
  output,
  actor,
}: Sent<CallResult>): Request => ({
  type: 'result',
  actor,
  call: id,
  status,
  exitCode: exit_code,
  cwd,
  outputBytes: output_bytes ?? (output === undefined ? undefined : Buffer.byteLength(output)),
});
