// A host's transcript is JSON lines in a format of its own, so what cannot be read is treated as absent.
import { ifPresent, type JsonObject } from '@statewright/client';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { decodeObject } from './payload.ts';

/** What is wanted is nearly always at the very end, so the larger tail is seldom read. */
const TAIL_BYTES = [64 * 1024, 8 * 1024 * 1024];

/** Hosts write the transcript beside their other work, so a line may come a moment late. */
const RETRY_DELAYS_MS = [1, 2, 4, 8, 30, 100, 400];

function readTail(file: string, length: number): Buffer {
  const descriptor = openSync(file, 'r');
  try {
    const { size } = fstatSync(descriptor);
    const bytes = Buffer.allocUnsafe(Math.min(size, length));
    return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, size - bytes.length));
  } finally {
    closeSync(descriptor);
  }
}

type PickFromLine<Found> = (line: JsonObject) => Found | undefined;

/** What `pick` finds in the last line that holds the text `needle` and has something to find. */
export function findInTranscript<Found>(
  file: string,
  needle: string,
  pick: PickFromLine<Found>,
): Found | undefined {
  for (const length of TAIL_BYTES) {
    const bytes = ifPresent(() => readTail(file, length)) ?? Buffer.alloc(0);
    for (let at = bytes.lastIndexOf(needle); at >= 0;) {
      const [start, end] = [bytes.lastIndexOf('\n', at) + 1, bytes.indexOf('\n', at)];
      const found = pick(decodeObject(bytes.toString('utf8', start, end < 0 ? undefined : end)));
      if (found !== undefined) return found;
      at = start === 0 ? -1 : bytes.lastIndexOf(needle, start - 1);
    }
    if (bytes.length < length) break;
  }
  return undefined;
}

/** The same, but waits about half a second for the line to be written. */
export async function awaitInTranscript<Found>(
  file: string,
  needle: string,
  pick: PickFromLine<Found>,
): Promise<Found | undefined> {
  for (const delay of RETRY_DELAYS_MS) {
    const found = findInTranscript(file, needle, pick);
    if (found !== undefined) return found;
    await new Promise((resolve) => setTimeout(resolve, delay));
  }
  return findInTranscript(file, needle, pick);
}
