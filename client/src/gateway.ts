import type { HookReply, HookRequest } from '@statewright/api';
import type { McpToolResult } from '@statewright/api/client';
import { requireCredentials } from './credentials.ts';
import { shortHash } from './hash.ts';
import { GatewayError, requestJson, type GatewayRequest } from './http.ts';
import { isObject, type JsonObject } from './json.ts';
import type { Machine } from './machine.ts';

/** The way to the gateway. Each method throws when no key is set. */
export interface Transport {
  /** Tells keys apart without revealing them. */
  keyHash(): string;
  /** A pinned key says so in its text, for a machine that has never had an answer from the gateway. */
  looksPinned(): boolean;
  /** Gives the body of a 2xx answer, and throws a `GatewayError` for anything else. */
  request(request: GatewayRequest): Promise<unknown>;
}

/** Reads the credentials anew each time, so that a long-lived process follows `statewright setup`. */
export const createTransport = (machine: Machine): Transport => ({
  keyHash: () => shortHash(requireCredentials(machine).key),
  looksPinned: () => requireCredentials(machine).key.endsWith('_pinned'),
  request: async (request) => requestJson(requireCredentials(machine), request),
});

/** Hosts are told to wait this long for the hook, which is well past its own deadline. */
export const HOST_TIMEOUT_SECONDS = 120;

const LONGEST_TIMEOUT_MS = (HOST_TIMEOUT_SECONDS * 1000) / 2;

/** How long to wait for the gateway: only briefly when the agent can go on without the answer. */
export const gatewayTimeoutMs = ({ env }: Machine, answerMatters = true): number =>
  Math.min(Number(env.STATEWRIGHT_HOOK_TIMEOUT_MS) || (answerMatters ? 8000 : 1500), LONGEST_TIMEOUT_MS);

export async function postHookRequest(
  transport: Transport,
  body: HookRequest,
  timeout: number,
): Promise<HookReply> {
  if (timeout <= 0) throw new GatewayError('The gateway does not answer in time.', { neverSent: true });
  const request = { method: 'POST', path: '/api/hook', body, timeout } as const;
  // A gateway that gets to a call after the hook has given up on it leaves it out of the log.
  const deadline = Date.now() + timeout;
  const headers = body.event === 'call' ? { 'x-statewright-deadline': String(deadline) } : undefined;
  const reply = await transport.request({ ...request, headers }).catch((error: unknown) => {
    // Since we are still waiting, it is only that the gateway's clock is ahead of ours.
    if (!(error instanceof GatewayError) || error.status !== 408 || Date.now() >= deadline) throw error;
    return transport.request({ ...request, timeout: deadline - Date.now() });
  });
  if (isObject(reply) && typeof reply.governed === 'boolean' && Array.isArray(reply.notes))
    return reply as HookReply;
  throw new GatewayError("The gateway's address answered, but not as a Statewright gateway.");
}

/** Calls one of the gateway's MCP tools, and gives the text of its result. */
export async function callGatewayTool(
  transport: Transport,
  name: string,
  input: JsonObject,
  timeout: number,
): Promise<{ text: string; isError: boolean }> {
  const body = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input } };
  const { result, error } = (await transport.request({ method: 'POST', path: '/mcp', body, timeout })) as {
    result?: McpToolResult;
    error?: { message: string };
  };
  return { text: result?.content[0]?.text ?? error?.message ?? '', isError: !result || !!result.isError };
}

/** The gateway is there but will never take this request, so sending it again is no use. */
export const isBadRequest = (error: unknown): boolean =>
  error instanceof GatewayError && [400, 409, 413, 422].includes(error.status ?? 0);
