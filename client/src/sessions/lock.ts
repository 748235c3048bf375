import { mkdirSync, rmSync, statSync, unlinkSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { ifPresent, readText } from '../files.ts';

/** A lock is held for less than a millisecond, so one this old has lost its holder, whose process id may be in use again. */
const STALE_MS = 5000;

export function isProcessRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

function isAbandoned(lock: string): boolean {
  const holder = Number(readText(lock));
  const age = Date.now() - (ifPresent(() => statSync(lock).mtimeMs) ?? Date.now());
  return age > STALE_MS || (holder > 0 && !isProcessRunning(holder) && Number(readText(lock)) === holder);
}

function tryToLock(lock: string): boolean {
  try {
    writeFileSync(lock, String(process.pid), { flag: 'wx' });
    return true;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') mkdirSync(dirname(lock), { recursive: true });
    else if (code !== 'EEXIST') throw error;
    else if (isAbandoned(lock)) rmSync(lock, { force: true });
    return false;
  }
}

/** Runs `work` while no other process does for this file. The hooks of parallel calls are separate processes. */
export function withFileLock(file: string, work: () => void): void {
  const lock = `${file}.lock`;
  while (!tryToLock(lock)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
  try {
    work();
  } finally {
    ifPresent(() => unlinkSync(lock));
  }
}
