// Reports that the gateway could not be given wait in the session's cache, and go before its next request.
import type { HookRequest } from '@statewright/api';
import type { LocalContext } from '../context.ts';
import { gatewayTimeoutMs, isBadRequest, postHookRequest } from '../gateway.ts';
import type { SessionCache, SessionRef } from './store.ts';

export function addToOutbox({ sessions }: LocalContext, ref: SessionRef, report: HookRequest): void {
  sessions.update(ref, ({ unsent = [] }) => ({ unsent: [...unsent, report] }));
}

/** Sends the reports in order, and gives the gateway's notes. Throws at the first that has to wait. */
export async function flushOutbox(
  { sessions, transport }: LocalContext,
  cache: SessionCache,
  getTimeLeftMs: () => number,
): Promise<string[]> {
  const notes: string[] = [];
  for (const report of cache.unsent ?? []) {
    try {
      notes.push(...(await postHookRequest(transport, report, getTimeLeftMs())).notes);
    } catch (error) {
      if (!isBadRequest(error)) throw error;
    }
    const sent = JSON.stringify(report);
    sessions.update(cache, ({ unsent }) => ({
      unsent: unsent?.filter((other) => JSON.stringify(other) !== sent),
    }));
  }
  return notes;
}

/** Sends what these sessions owe, as far as they are this key's. False if something has to wait. */
export async function flushOutboxes(context: LocalContext, caches: SessionCache[]): Promise<boolean> {
  const owing = caches.filter(({ unsent }) => unsent?.length);
  const deadline = performance.now() + gatewayTimeoutMs(context, false);
  try {
    const ours = owing.filter(({ key }) => key === context.transport.keyHash());
    for (const cache of ours) await flushOutbox(context, cache, () => deadline - performance.now());
    return ours.length === owing.length;
  } catch {
    // They stay on disk for the next try.
    return false;
  }
}
