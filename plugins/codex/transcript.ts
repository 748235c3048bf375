// Codex leaves a command's folder and exit code out of its payloads, but writes them to the transcript.
import { ifPresent, type JsonObject } from '@statewright/client';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { objectOf, textOf } from '../shared/payload.ts';

const TAIL_BYTES = 4 * 1024 * 1024;

function tail(file: string): Buffer {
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
function parsed(text: unknown): JsonObject {
  try {
    return objectOf(JSON.parse(String(text)));
  } catch {
    return {};
  }
}

/** The payloads of the lines that name this call. */
function entriesOf(file: string, id: string): JsonObject[] {
  const bytes = ifPresent(() => tail(file)) ?? Buffer.alloc(0);
  const entries: JsonObject[] = [];
  for (let at = bytes.indexOf(`"${id}"`); at >= 0;) {
    const end = bytes.indexOf('\n', at);
    const line = bytes.toString('utf8', bytes.lastIndexOf('\n', at) + 1, end < 0 ? undefined : end);
    entries.push(objectOf(parsed(line).payload));
    at = end < 0 ? -1 : bytes.indexOf(`"${id}"`, end);
  }
  return entries;
}

/** The folder that the model asked for. A call made from a script has no such line. */
export function askedFolder(file: string, id: string): string | undefined {
  const call = entriesOf(file, id).find(({ type, call_id }) => type === 'function_call' && call_id === id);
  return textOf(parsed(call?.arguments).workdir);
}

export function completion(file: string, id: string): { exit_code: number; cwd: string } | undefined {
  const items = entriesOf(file, id).map(({ type, item }) => objectOf(type === 'item_completed' && item));
  const { exit_code, cwd } = items.findLast((item) => item.id === id) ?? {};
  if (typeof exit_code !== 'number' || typeof cwd !== 'string') return undefined;
  return { exit_code, cwd: cwd.startsWith('file:') ? fileURLToPath(cwd) : cwd };
}
