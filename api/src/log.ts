import type { Input, InputLog } from '@statewright/engine/internal';
import type { LogEntry } from './schemas/runs.ts';

/** What the gateway puts in the place of a secret. */
export const REDACTED = '[redacted]';

/** The inputs of a run's entries, read from the first, as `replay` takes them. */
export function toReplayLog(entries: readonly LogEntry[]): InputLog {
  const [first, ...rest] = entries.flatMap((entry) => (entry.kind === 'step' ? [entry.input] : []));
  if (first?.type !== 'start') throw new Error('A log must be read from its first entry.');
  return [first, ...(rest as Input[])];
}
