// Hosts start this on every tool call, so it loads as little as it can.
import {
  answerMcpMessage,
  isObject,
  errorMessage,
  createContext,
  formatStatusLine,
  stripBom,
  type JsonObject,
} from '@statewright/client';
import { readFileSync, writeFileSync } from 'node:fs';
import { answerHook, hasHook } from './answer-hook.ts';
import { HOSTS } from './hosts.ts';

const HOOK_HOSTS = HOSTS.filter(hasHook);

const USAGE = `Usage: statewright-hook HOST          answer one hook payload on stdin (${HOOK_HOSTS.map(({ name }) => name).join(', ')})
       statewright-hook mcp           serve the gateway's tools on stdio
       statewright-hook status-line   print the run for Claude Code's status line
"statewright setup" installs these.`;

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

function serveMcp(bare: boolean): void {
  const lines = process.getBuiltinModule('node:readline').createInterface({ input: process.stdin });
  lines.on('line', async (line) => {
    const reply = line.trim() && (await answerMcpMessage(line, bare, createContext()));
    if (reply) process.stdout.write(`${JSON.stringify(reply)}\n`);
  });
}

export async function main([command = '', option]: string[]): Promise<void> {
  if (command === 'mcp') return serveMcp(option === '--bare');
  if (command === '--help' || command === '-h') return writeFileSync(1, `${USAGE}\n`);
  if (command === 'status-line') {
    const ref = { host: 'claude-code', session: String(readPayload().session_id) };
    return writeFileSync(1, formatStatusLine(createContext().sessions.read(ref) ?? {}));
  }
  const host = HOOK_HOSTS.find(({ name }) => name === command);
  if (!host) throw new Error(`Unknown host "${command}".\n${USAGE}`);
  const payload = readPayload();
  const reply = await answerHook(host, payload, createContext()).catch((error: unknown) => {
    // A failure here would make the host go on with a turn that should end.
    if (payload.hook_event_name !== 'Stop') throw error;
  });
  if (reply) writeFileSync(1, `${JSON.stringify(reply)}\n`);
}
