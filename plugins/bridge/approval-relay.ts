// A host's sandbox gives `statewright wait` no network, but lets it read files. So while that command runs, the bridge
// waits at the gateway and writes the decision into the session's cache.
import { forwardMcpRequest, type LocalContext, type SessionOptions } from '@statewright/client';
import { setTimeout as sleep } from 'node:timers/promises';
import { asObject, decodeObject, joinTextBlocks } from '../shared/payload.ts';

const RETRY_MS = 2000;

export const runsWaitCommand = (command: unknown): boolean =>
  /\bstatewright(\.js)?['"]?\s+wait\b/.test(String(command));

/** Marks the session at once, and ends when there is a decision or the signal aborts. */
export async function relayApproval(
  { host, id }: SessionOptions,
  context: LocalContext,
  signal: AbortSignal,
): Promise<void> {
  const ref = { host, session: id };
  const run_id = context.sessions.read(ref)?.run?.id;
  if (!run_id) return;
  context.sessions.update(ref, () => ({ relayed: {} }));
  const params = { name: 'statewright_await_approval', arguments: { run_id } };
  while (!signal.aborted) {
    const { result } = await forwardMcpRequest(
      { jsonrpc: '2.0', id: 1, method: 'tools/call', params },
      context,
    );
    const text = joinTextBlocks(asObject(result).content);
    const { status, error } = decodeObject(text);
    if (status === 'pending_approval') continue;
    if (!signal.aborted && (status ?? error))
      return context.sessions.update(ref, () => ({ relayed: { text } }));
    await sleep(RETRY_MS, undefined, { ref: false });
  }
}
