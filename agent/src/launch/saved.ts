import { ifPresent, isObject, readText, stateFolder, writeText } from '@statewright/client';
import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../errors.ts';
import type { Memory } from '../loop/conversation.ts';
import { parseJson } from '../json.ts';
import type { LocalRun } from '../session/local.ts';
import type { Settings } from '../settings.ts';

/** What it takes to go on with an unfinished run. It is kept outside the working folder, away from the model. */
export interface Saved {
  format: 1;
  id: string;
  workflow: string;
  root: string;
  task?: string;
  onlyVisit?: number;
  settings: Settings;
  memory: Memory;
  /** The process at work on it. */
  pid?: number;
  /** Absent when the gateway holds the run. */
  local?: LocalRun;
}

const KEPT_MS = 90 * 24 * 60 * 60 * 1000;

const folder = (): string => join(stateFolder(), 'runner');
const fileOf = (id: string): string => join(folder(), `${encodeURIComponent(id)}.json`);
const keptFiles = (): string[] => ifPresent(() => readdirSync(folder())) ?? [];

export const save = (saved: Saved): void => writeText(fileOf(saved.id), JSON.stringify(saved), 0o600);
export const forget = (id: string): void => rmSync(fileOf(id), { force: true });

/** Every step saves a run, so a file this old is one that nobody came back to. */
export function forgetAbandoned(): void {
  for (const file of keptFiles().map((name) => join(folder(), name))) {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (stats?.isFile() && Date.now() - stats.mtimeMs > KEPT_MS) rmSync(file, { force: true });
  }
}

function isAlive(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch {
    return false;
  }
}

export function load(id: string): Saved {
  const text = readText(fileOf(id));
  if (text === undefined) {
    const known = keptFiles().map((file) => file.replace(/\.json$/, ''));
    throw new UsageError(
      `No unfinished run "${id}" is kept here. ${known.length > 0 ? `There are: ${known.slice(0, 20).join(', ')}.` : 'There are none.'}`,
    );
  }
  const saved = parseJson(text);
  if (!isObject(saved) || saved.format !== 1)
    throw new UsageError(`${fileOf(id)} is damaged, or from a newer version.`);
  if (typeof saved.pid === 'number' && isAlive(saved.pid))
    throw new UsageError(`Process ${saved.pid} is still at work on run ${id}.`);
  return saved as unknown as Saved;
}
