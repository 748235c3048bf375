import { join } from 'node:path';
import { readConfig } from '../config.ts';
import { readText, writeText } from '../files.ts';
import {
  getCheckoutFolder,
  listFolder,
  markAsUsed,
  openRunStore,
  type RunLocation,
  type TreeContext,
} from './saved-states.ts';
import type { TreeSettings } from './tree-settings.ts';

export interface RunRecord {
  runId: string;
  startedAt: number;
  /** As they were when the run started, so that an agent cannot change them meanwhile. */
  settings: TreeSettings;
}

function readRunRecord(runFolder: string): RunRecord | undefined {
  const text = readText(join(runFolder, 'run.json'));
  return text ? (JSON.parse(text) as RunRecord) : undefined;
}

/** The first call for a run writes the record. */
export function openRunRecord(
  context: TreeContext,
  { root, runId, folder: sessionFolder }: RunLocation,
): RunRecord {
  const { folder } = openRunStore(context, root, runId);
  markAsUsed(folder, context.now());
  const saved = readRunRecord(folder);
  if (saved) return saved;
  const { tests, share_diffs } = readConfig(root, sessionFolder);
  const record = { runId, startedAt: context.now(), settings: { tests, share_diffs } };
  writeText(join(folder, 'run.json'), JSON.stringify(record));
  return record;
}

/** The runs that started in this checkout, the latest first. */
export const listRunRecords = (context: TreeContext, root: string): RunRecord[] =>
  listFolder(join(getCheckoutFolder(context, root), 'runs'))
    .flatMap((folder) => readRunRecord(folder) ?? [])
    .sort((a, b) => b.startedAt - a.startedAt);
