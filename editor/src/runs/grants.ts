import type { LogEntry } from '@statewright/api';

/** The `seq` of each call's latest refusal, unless the call has since been allowed. */
export function findGrantableRefusals(entries: readonly LogEntry[]): Set<number> {
  const refused = new Map<string, number>();
  for (const entry of entries) {
    if (entry.kind !== 'step') continue;
    const { input, outcome, seq } = entry;
    if (input.type === 'grant') refused.delete(input.hash);
    else if (input.type !== 'action') continue;
    else if (outcome.verdict === 'deny') refused.set(input.action.hash, seq);
    else refused.delete(input.action.hash);
  }
  return new Set(refused.values());
}
