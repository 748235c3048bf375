// Some hosts start this on every tool call, so it loads as little as it can.
import {
  createContext,
  errorMessage,
  formatStatusLine,
  HOST_TIMEOUT_SECONDS,
  isObject,
  stripBom,
  type JsonObject,
} from '@statewright/client';
import { writeFileSync } from 'node:fs';
import { answerHook, type HookHost } from './answer-hook.ts';
import { findHookHost, HOOK_USAGE } from './hook-hosts.ts';

/** Some hosts run the call when its hook takes too long, so the hook gives up first. */
const DEADLINE_MS = (HOST_TIMEOUT_SECONDS - 10) * 1000;

/** A failure of these would make the host go on with a turn that should end. */
const END_OF_TURN = /^(stop|afterAgent)$/i;

function parsePayload(input: string): JsonObject {
  try {
    const payload: unknown = JSON.parse(stripBom(input));
    if (isObject(payload)) return payload;
  } catch (error) {
    throw new Error(`The host's payload is not valid JSON: ${errorMessage(error)}`, { cause: error });
  }
  throw new Error("The host's payload is not a JSON object.");
}

async function answerPayload(host: HookHost, payload: JsonObject): Promise<void> {
  const deadline = new Promise<never>((_, reject) => {
    const fault = `No verdict after ${DEADLINE_MS / 1000} s.`;
    // Only once the request is on its way, as in `sendHttp`.
    setImmediate(() => setTimeout(() => reject(new Error(fault)), DEADLINE_MS));
  });
  try {
    const reply = await Promise.race([answerHook(host, payload, createContext()), deadline]);
    if (reply) writeFileSync(1, `${JSON.stringify(reply)}\n`);
  } catch (error) {
    if (!END_OF_TURN.test(String(payload.hook_event_name))) throw error;
  }
}

export async function main(command: string, input: string): Promise<void> {
  if (command === '--help' || command === '-h') return writeFileSync(1, `${HOOK_USAGE}\n`);
  if (command === 'status-line') {
    const ref = { host: 'claude-code', session: String(parsePayload(input).session_id) };
    return writeFileSync(1, formatStatusLine(createContext().sessions.read(ref) ?? {}));
  }
  return answerPayload(findHookHost(command), parsePayload(input));
}
