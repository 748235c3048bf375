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
import { readFileSync, writeFileSync } from 'node:fs';
import { answerHook, hasHook, type HookHost } from './answer-hook.ts';
import { HOSTS } from './hosts.ts';

const HOOK_HOSTS = HOSTS.filter(hasHook);

const USAGE = `Usage: statewright-hook HOST          answer one hook payload on stdin
       statewright-hook mcp [HOST]    serve the gateway's tools, and that host's hooks, on stdio
       statewright-hook status-line   print the run for Claude Code's status line
HOST is one of ${HOOK_HOSTS.map(({ name }) => name).join(', ')}. "statewright setup" installs these.`;

/** Some hosts run the call when its hook takes too long, so the hook gives up first. */
const DEADLINE_MS = (HOST_TIMEOUT_SECONDS - 10) * 1000;

/** A failure of these would make the host go on with a turn that should end. */
const END_OF_TURN = /^(stop|afterAgent)$/i;

function findHost(name: string): HookHost {
  const host = HOOK_HOSTS.find((known) => known.name === name);
  if (!host) throw new Error(`Unknown host "${name}".\n${USAGE}`);
  return host;
}

function readPayload(): JsonObject {
  const text = stripBom(readFileSync(0, 'utf8'));
  try {
    const payload: unknown = JSON.parse(text);
    if (isObject(payload)) return payload;
  } catch (error) {
    throw new Error(`The host's payload is not valid JSON: ${errorMessage(error)}`, { cause: error });
  }
  throw new Error("The host's payload is not a JSON object.");
}

async function answerPayload(host: HookHost): Promise<void> {
  const payload = readPayload();
  const deadline = new Promise<never>((_, reject) => {
    setTimeout(() => reject(new Error(`No verdict after ${DEADLINE_MS / 1000} s.`)), DEADLINE_MS);
  });
  try {
    const reply = await Promise.race([answerHook(host, payload, createContext()), deadline]);
    if (reply) writeFileSync(1, `${JSON.stringify(reply)}\n`);
  } catch (error) {
    if (!END_OF_TURN.test(String(payload.hook_event_name))) throw error;
  }
}

export async function main([command = '', option]: string[]): Promise<void> {
  if (command === '--help' || command === '-h') return writeFileSync(1, `${USAGE}\n`);
  if (command === 'status-line') {
    const ref = { host: 'claude-code', session: String(readPayload().session_id) };
    return writeFileSync(1, formatStatusLine(createContext().sessions.read(ref) ?? {}));
  }
  if (command !== 'mcp') return answerPayload(findHost(command));
  const bare = option === '--bare';
  const { serveBridge } = await import('./bridge/serve.ts');
  return serveBridge({ bare, host: option && !bare ? findHost(option) : undefined });
}
