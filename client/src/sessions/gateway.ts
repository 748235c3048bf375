import type { HookReply, HookRequest } from '@statewright/api';
import type { Credentials } from '../credentials.ts';
import { isObject } from '../json.ts';
import { GatewayError, requestJson } from '../transport.ts';
import type { SessionCache } from './cache.ts';

/** Hosts are told to wait this long for the hook, which is well past its own deadline. */
export const HOST_TIMEOUT_SECONDS = 120;

const LONGEST_MS = (HOST_TIMEOUT_SECONDS * 1000) / 2;

/** How long the hook waits for the gateway: briefly when no run depends on the answer. */
export const gatewayTimeoutMs = (matters: boolean): number =>
  Math.min(Number(process.env.STATEWRIGHT_HOOK_TIMEOUT_MS) || (matters ? 8000 : 1500), LONGEST_MS);

export async function post(credentials: Credentials, body: HookRequest, timeout: number): Promise<HookReply> {
  const reply = await requestJson(credentials, { method: 'POST', path: '/api/hook', body, timeout });
  if (isObject(reply) && typeof reply.governed === 'boolean' && Array.isArray(reply.notes))
    return reply as HookReply;
  throw new GatewayError(`${credentials.url} answered, but not as a Statewright gateway.`);
}

/** The gateway is there but will never take this request, so sending it again is no use. */
export const isBadRequest = (error: unknown): boolean =>
  error instanceof GatewayError && [400, 409, 413, 422].includes(error.status ?? 0);

/** Sends what a session could not report earlier, taking each report off its list. Gives the gateway's notes. */
export async function deliver(
  credentials: Credentials,
  { unsent = [] }: SessionCache,
  timeout: number,
): Promise<string[]> {
  const notes: string[] = [];
  for (const report of [...unsent]) {
    try {
      notes.push(...(await post(credentials, report, timeout)).notes);
    } catch (error) {
      if (!isBadRequest(error)) throw error;
    }
    unsent.shift();
  }
  return notes;
}
