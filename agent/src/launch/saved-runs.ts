import { ifPresent, isObject, readText, stateFolder, writeText, parseJson } from '@statewright/client';
import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../errors.ts';
import type { RunnerMemory } from '../loop/conversation.ts';
import type { LocalRun } from '../session/local.ts';
import type { RunnerSettings } from '../settings.ts';

/** What it takes to go on with an unfinished run. It is kept outside the working folder, away from the model. */
export interface SavedRun {
  format: 1;
  id: string;
  workflow: string;
  root: string;
  task?: string;
  onlyVisit?: number;
  settings: RunnerSettings;
  memory: RunnerMemory;
  /** The process that is running it now. */
  pid?: number;
  /** Absent when the gateway holds the run. */
  local?: LocalRun;
}

const RETENTION_MS = 90 * 24 * 60 * 60 * 1000;

const savedRunsFolder = (): string => join(stateFolder(), 'runner');
const savedRunPath = (id: string): string => join(savedRunsFolder(), `${encodeURIComponent(id)}.json`);
const listSavedFiles = (): string[] => ifPresent(() => readdirSync(savedRunsFolder())) ?? [];

export const saveRun = (saved: SavedRun): void =>
  writeText(
    savedRunPath(saved.id),
    JSON.stringify({ ...saved, settings: { ...saved.settings, logins: undefined } }),
    0o600,
  );
export const deleteSavedRun = (id: string): void => rmSync(savedRunPath(id), { force: true });

/** Every step saves a run, so a file this old is one that nobody came back to. */
export function deleteAbandonedRuns(): void {
  for (const file of listSavedFiles().map((name) => join(savedRunsFolder(), name))) {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (stats?.isFile() && Date.now() - stats.mtimeMs > RETENTION_MS) rmSync(file, { force: true });
  }
}

function isProcessAlive(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch {
    return false;
  }
}

export function loadSavedRun(id: string): SavedRun {
  const text = readText(savedRunPath(id));
  if (text === undefined) {
    const known = listSavedFiles().map((file) => file.replace(/\.json$/, ''));
    throw new UsageError(
      `No unfinished run "${id}" is kept here. ${known.length > 0 ? `There are: ${known.slice(0, 20).join(', ')}.` : 'There are none.'}`,
    );
  }
  const saved = parseJson(text);
  if (!isObject(saved) || saved.format !== 1)
    throw new UsageError(`${savedRunPath(id)} is damaged, or from a newer version.`);
  if (typeof saved.pid === 'number' && isProcessAlive(saved.pid))
    throw new UsageError(`Process ${saved.pid} is still at work on run ${id}.`);
  return saved as unknown as SavedRun;
}
