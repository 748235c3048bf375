import type { HookReply, HookRequest } from '@statewright/api';
import { requireCredentials } from './credentials.ts';
import { shortHash } from './hash.ts';
import { GatewayError, requestJson, type GatewayRequest } from './http.ts';
import { isObject } from './json.ts';
import type { Machine } from './machine.ts';

/** The way to the gateway. Both methods throw when no key is set. */
export interface Transport {
  /** Tells keys apart without revealing them. */
  keyHash(): string;
  /** Gives the body of a 2xx answer, and throws a `GatewayError` for anything else. */
  request(request: GatewayRequest): Promise<unknown>;
}

/** Reads the credentials anew each time, so that a long-lived process follows `statewright setup`. */
export const createTransport = (machine: Machine): Transport => ({
  keyHash: () => shortHash(requireCredentials(machine).key),
  request: async (request) => requestJson(requireCredentials(machine), request),
});

/** Hosts are told to wait this long for the hook, which is well past its own deadline. */
export const HOST_TIMEOUT_SECONDS = 120;

const LONGEST_TIMEOUT_MS = (HOST_TIMEOUT_SECONDS * 1000) / 2;

/** How long to wait for the gateway: only briefly when no run depends on the answer. */
export const gatewayTimeoutMs = ({ env }: Machine, answerMatters = true): number =>
  Math.min(Number(env.STATEWRIGHT_HOOK_TIMEOUT_MS) || (answerMatters ? 8000 : 1500), LONGEST_TIMEOUT_MS);

export async function postHookRequest(
  transport: Transport,
  body: HookRequest,
  timeout: number,
): Promise<HookReply> {
  const reply = await transport.request({ method: 'POST', path: '/api/hook', body, timeout });
  if (isObject(reply) && typeof reply.governed === 'boolean' && Array.isArray(reply.notes))
    return reply as HookReply;
  throw new GatewayError("The gateway's address answered, but not as a Statewright gateway.");
}

/** The gateway is there but will never take this request, so sending it again is no use. */
export const isBadRequest = (error: unknown): boolean =>
  error instanceof GatewayError && [400, 409, 413, 422].includes(error.status ?? 0);
