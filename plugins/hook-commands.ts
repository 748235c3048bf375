// Hosts start this on every tool call, so it loads as little as it can.
import {
  answerMcpMessage,
  isObject,
  errorMessage,
  readSessionCache,
  formatStatusLine,
  stripBom,
  type JsonObject,
} from '@statewright/client';
import { readFileSync, writeFileSync } from 'node:fs';
import { respond as claudeCode } from './claude-code/adapter.ts';
import { respond as codex } from './codex/adapter.ts';
import { respond as cursor } from './cursor/adapter.ts';

const USAGE = `Usage: statewright-hook claude-code | codex | cursor   answer one hook payload on stdin
       statewright-hook mcp                            serve the gateway's tools on stdio
       statewright-hook status-line                    print the run for Claude Code's status line
"statewright setup" installs these.`;

const ADAPTERS = new Map<string, (payload: JsonObject) => Promise<JsonObject | undefined>>([
  ['claude-code', claudeCode],
  ['codex', codex],
  ['cursor', cursor],
]);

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
    const reply = line.trim() && (await answerMcpMessage(line, bare));
    if (reply) process.stdout.write(`${JSON.stringify(reply)}\n`);
  });
}

export async function main([command = '', option]: string[]): Promise<void> {
  if (command === 'mcp') return serveMcp(option === '--bare');
  if (command === '--help' || command === '-h') return writeFileSync(1, `${USAGE}\n`);
  if (command === 'status-line') {
    return writeFileSync(
      1,
      formatStatusLine(readSessionCache('claude-code', String(readPayload().session_id)) ?? {}),
    );
  }
  const respond = ADAPTERS.get(command);
  if (!respond) throw new Error(`Unknown host "${command}".\n${USAGE}`);
  const payload = readPayload();
  const reply = await respond(payload).catch((error: unknown) => {
    // A failure here would make the host go on with a turn that should end.
    if (payload.hook_event_name !== 'Stop') throw error;
  });
  if (reply) writeFileSync(1, `${JSON.stringify(reply)}\n`);
}
