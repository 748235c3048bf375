// Rewriting a run's record costs the store several times what adding an entry does. So within a burst of calls an
// entry carries the change to the record instead, and the record is rewritten whenever anything larger happens.
import type { LogEntry } from '@statewright/api';
import { getRefusal } from '@statewright/engine/internal';
import { numberedId } from '../ids.ts';
import type { Store, Write } from '../store/index.ts';
import { applyDelta, computeDelta } from './delta.ts';
import { entryTable, runTable, type EntryRecord, type RunRecord } from './tables.ts';

const REWRITE_EVERY_ENTRIES = 128;
const REWRITE_EVERY_MS = 5000;

const getRewritePeriod = ({ updated_at }: RunRecord): number =>
  Math.floor(Date.parse(updated_at) / REWRITE_EVERY_MS);

/** True if the step changes no column that queries filter on. A finished run is always rewritten, so lists are exact. */
function canStoreAsDelta(before: RunRecord, record: RunRecord, entry: LogEntry): boolean {
  if (record.finished_at || (entry.kind === 'step' && entry.events.length > 0)) return false;
  const isSame =
    record.run.status === before.run.status &&
    record.run.sentBack === before.run.sentBack &&
    (['state', 'job', 'project', 'task', 'repository'] as const).every(
      (field) => record[field] === before[field],
    );
  return (
    isSame &&
    record.seq % REWRITE_EVERY_ENTRIES !== 0 &&
    getRewritePeriod(record) === getRewritePeriod(before)
  );
}

/** The entry's `seq` is unique within its run, which makes these writes a compare-and-swap. */
export function buildRunWrites(before: RunRecord, record: RunRecord, entry: LogEntry): Write[] {
  const isNotable =
    entry.kind === 'step' &&
    (getRefusal(entry.outcome) || entry.events.some(({ type }) => type === 'entered'));
  const stored: EntryRecord = {
    ...entry,
    id: numberedId(record.id, entry.seq),
    run: record.id,
    notable: isNotable ? record.pin.name : undefined,
  };
  if (record.seq === 1) return [entryTable.create(stored), runTable.create(record)];
  if (canStoreAsDelta(before, record, entry))
    return [entryTable.create({ ...stored, delta: computeDelta(before, record) })];
  return [entryTable.create(stored), runTable.update(record)];
}

/** A stored record with the changes that later entries carry. */
export async function applyLaterDeltas(store: Store, record: RunRecord): Promise<RunRecord> {
  const later = await store.find(entryTable, {
    where: [
      ['run', '=', record.id],
      ['seq', '>', record.seq],
    ],
    sort: 'seq',
  });
  for (const { delta } of later) {
    // Another writer is ahead. The next write here then fails, and the run is read again.
    if (!delta) break;
    record = applyDelta(record, delta) as RunRecord;
  }
  return record;
}

export async function readRun(store: Store, id: string): Promise<RunRecord | undefined> {
  const record = await store.get(runTable, id);
  return record && applyLaterDeltas(store, record);
}

export const toLogEntry = ({ id, run, notable, delta, ...entry }: EntryRecord): LogEntry => entry;
