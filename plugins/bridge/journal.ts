// A host sends each request once. The bridge writes down what it has read and not answered, so that the process
// that replaces it after a crash can answer, and no result is lost.
import { ifPresent, isProcessRunning, readText } from '@statewright/client';
import { ftruncateSync, mkdirSync, openSync, readdirSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';

export interface Journal {
  append(text: string): void;
  replace(text: string): void;
  remove(): void;
}

const NO_JOURNAL: Journal = { append() {}, replace() {}, remove() {} };

/** A bridge that cannot write still serves. It only cannot be resumed. */
export function openJournal(folder: string, name: string): Journal {
  const file = join(folder, name);
  let descriptor: number;
  try {
    mkdirSync(folder, { recursive: true });
    descriptor = openSync(file, 'a', 0o600);
  } catch {
    return NO_JOURNAL;
  }
  const write = (text: string, replace: boolean): void => {
    try {
      if (replace) ftruncateSync(descriptor);
      if (text) writeSync(descriptor, text);
    } catch {
      // The disk is full.
    }
  };
  return {
    append: (text) => write(text, false),
    replace: (text) => write(text, true),
    remove: () => rmSync(file, { force: true }),
  };
}

/** The lines of bridges that died together with their launchers. A journal is named by its launcher's process id. */
export function takeAbandonedLines(folder: string, host: string): string[] {
  return (ifPresent(() => readdirSync(folder)) ?? [])
    .filter((name) => name.startsWith(`${host}.`) && !isProcessRunning(Number(name.split('.').at(-1))))
    .flatMap((name) => {
      const text = readText(join(folder, name)) ?? '';
      rmSync(join(folder, name), { force: true });
      return text.split('\n');
    });
}
