// Codex leaves a command's folder and exit code out of its payloads, but writes them to the transcript.
import { ifPresent, type JsonObject } from '@statewright/client';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { asObject, asText } from '../shared/payload.ts';

const TAIL_BYTES = 4 * 1024 * 1024;

function readTail(file: string): Buffer {
  const descriptor = openSync(file, 'r');
  try {
    const { size } = fstatSync(descriptor);
    const bytes = Buffer.allocUnsafe(Math.min(size, TAIL_BYTES));
    return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, size - bytes.length));
  } finally {
    closeSync(descriptor);
  }
}

/** The format is Codex's own and a line may be half written, so what cannot be read is simply not there. */
function parseLine(text: unknown): JsonObject {
  try {
    return asObject(JSON.parse(String(text)));
  } catch {
    return {};
  }
}

/** The payloads of the lines that name this call. */
function findEntries(file: string, id: string): JsonObject[] {
  const bytes = ifPresent(() => readTail(file)) ?? Buffer.alloc(0);
  const entries: JsonObject[] = [];
  for (let at = bytes.indexOf(`"${id}"`); at >= 0;) {
    const end = bytes.indexOf('\n', at);
    const line = bytes.toString('utf8', bytes.lastIndexOf('\n', at) + 1, end < 0 ? undefined : end);
    entries.push(asObject(parseLine(line).payload));
    at = end < 0 ? -1 : bytes.indexOf(`"${id}"`, end);
  }
  return entries;
}

/** The folder that the model asked for. A call made from a script has no such line. */
export function findWorkdir(file: string, id: string): string | undefined {
  const call = findEntries(file, id).find(({ type, call_id }) => type === 'function_call' && call_id === id);
  return asText(parseLine(call?.arguments).workdir);
}

export function findCompletion(file: string, id: string): { exit_code: number; cwd: string } | undefined {
  const items = findEntries(file, id).map(({ type, item }) => asObject(type === 'item_completed' && item));
  const { exit_code, cwd } = items.findLast((item) => item.id === id) ?? {};
  if (typeof exit_code !== 'number' || typeof cwd !== 'string') return undefined;
  return { exit_code, cwd: cwd.startsWith('file:') ? fileURLToPath(cwd) : cwd };
}
